package test

import (
	"testing"

	"sloop/test/harness"
)

// boxWithNamespaces is for a user whom the host lets make them.
func boxWithNamespaces(t *testing.T) *harness.Box {
	t.Helper()
	t.Parallel()
	box := harness.New(t)
	if box.Try("unshare -Urm true").Status != 0 {
		t.Skip("namespaces are not permitted here")
	}
	return box
}

func TestTmpDirIsNotRemovedAcrossAMount(t *testing.T) {
	box := boxWithNamespaces(t)
	box.WriteFile("job", "#!/bin/sh\necho $TMPDIR; mkdir $TMPDIR/data $TMPDIR/other && mount --bind data $TMPDIR/data\n")
	box.Run(`mkdir data; touch data/file; unshare -Urm sh -c 'sbatch -Q -W -o out job; sloop stop'`)
	box.Expect(`ls data "$(cat out)" | grep -v :; rm -r "$(cat out)"`, "data\n\nfile")
}

func TestJobHasItsDirectoriesOnAReadOnlyHost(t *testing.T) {
	box := boxWithNamespaces(t)
	box.WriteFile("host", `set -e
		mount --bind $HOME $HOME; cd $PWD
		for dir in /var/tmp /tmp /dev/shm; do mount --rbind $dir $dir; mount -o remount,bind,ro $dir; done
		HOME=/proc/none srun -Q sh -c 'touch ${TMPDIR:?}/a ${SLURM_TMPDIR:?}/b ${SCRATCH:?}/c && echo written'
		sloop stop`)
	box.Expect("unshare -Urm sh host", "written")
}

// The directories that these tests name are on no host, and every removal is below one of them.

func TestSiteDirectoriesLast(t *testing.T) {
	box := boxWithNamespaces(t)
	box.WriteFile("first", `#!/bin/bash -e
#SBATCH -o /t-lustre/logs/%j.out --chdir=/t-gpfs/run
pwd; cd /t-scratch/$USER; mkdir $SLURM_JOB_ID; cd $SLURM_JOB_ID; srun sh -c 'echo 42 >answer'
sbatch -Q -W -o inner --wrap 'cat answer'; tail -n 1 inner; touch /t-elsewhere$$ 2>/dev/null || echo closed`)
	box.Expect(`sbatch -Q -W first; grep -v ^sloop: $(scontrol show job 1 | sed -n 's/ *StdOut=//p')`, "/t-gpfs/run\n42\nclosed")
	box.Expect(`cat $(sloop why 1 | sed -n 's|.*/t-scratch is not on this host.* in ||p')/$USER/1/answer`, "42")
	box.Expect(`srun -Q -D /t-scratch/$USER/1 -o /t-lustre/alone cat answer; salloc -Q -D /t-lustre sh -c 'cat alone; srun ls'`, "42\nalone\nlogs")
	box.Expect(`SLOOP_STRICT=1 srun -Q ls /t-scratch 2>/dev/null; ls /t-scratch 2>/dev/null; srun -Q readlink /proc/self/ns/mnt | grep -cxF "$(readlink /proc/self/ns/mnt)"`, "1")
}

const mappedProfile = `[paths]
"/home/t-alice/project" = "."
"/opt/t-site/data" = { here = "data", read_only = true }
"/opt/t-site/setup.sh" = "setup"
`

func TestMapsOfAnyPath(t *testing.T) {
	box := boxWithNamespaces(t)
	box.WriteFile("sloop.toml", mappedProfile)
	box.Run(`mkdir data; echo input >data/in; echo 'echo set up' >setup; ls /opt >opt`)
	box.WriteFile("job", `#!/bin/bash
#SBATCH -o /home/t-alice/project/out
. /opt/t-site/setup.sh; cd /home/t-alice/project; srun cp /opt/t-site/data/in copy
rm /opt/t-site/data/in 2>/dev/null || echo kept; ls /opt | grep -vx t-site | cmp - opt; unshare -Urm echo nested`)
	box.Expect(`sbatch -Q -W job; cat out copy data/in`, "set up\nkept\nnested\ninput\ninput")

	box.WriteFile("sloop.toml", `paths = { "/tmp" = "data" }`)
	box.Expect(`sbatch -Q -W --wrap true; sloop why 2 | grep -c 'would hide'`, "1")
}

func TestSitePathsWithoutNamespaces(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.WriteFile(box.Conf, "[runner]\nnamespaces = false\n")
	box.WriteFile("sloop.toml", mappedProfile)
	box.Run(`mkdir data; echo input >data/in; echo 'echo set up' >setup`)
	box.WriteFile("job", `#!/bin/bash -e
#SBATCH -o /t-lustre/out --chdir=/t-scratch/run
. /opt/t-site/setup.sh; mkdir -p /t-scratch/$USER/a; echo 42 >/t-scratch/$USER/a/answer; srun cat /t-scratch/$USER/a/answer
who=t-alice; mkdir /home/$who/project/made; cd /home/$who/project; ls -d made
echo /t-api/v1 /t-scratch/ | sed '/t-scratch/s/ .*//'; ls /opt/t-site/data 2>/dev/null || echo unmapped`)
	box.Expect(`sbatch -Q -W job; cp $(scontrol show job 1 | sed -n 's/ *StdOut=//p') out; grep -v ^sloop: out`, "set up\n42\nmade\n/t-api/v1\nunmapped")
	box.Expect(`grep -c 'namespaces are turned off' out`, "2")
	box.Expect(`srun -Q sh -c 'cat /t-scratch/$USER/a/answer'; salloc -Q cat /t-scratch/$USER/a/answer`, "42\n42")
}

func TestAReadOnlyPathIsSafeWithoutNamespaces(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.WriteFile(box.Conf, "[runner]\nnamespaces = false\n")
	box.WriteFile("sloop.toml", `paths = { "/t-site" = ".", "/t-site/data" = { here = "data", read_only = true } }`)
	box.Expect(`mkdir data; touch data/in; sbatch -Q -W -o out --wrap 'cd /t-site && rm data/in'; ls data; grep -c 'not started.*/t-site/data' out`, "in\n1")
}

func TestAnInputDirectoryIsThereOnlyOnceItIsFilled(t *testing.T) {
	box := boxWithNamespaces(t)
	box.WriteFile("sum", "#!/bin/bash -e\ncd /t-data\nfind . -type f | xargs -r cat >$SLURM_SUBMIT_DIR/result\n")
	box.Expect(`echo earlier >result; sbatch -Q -W sum; echo $?; cat result`, "1\nearlier")
	box.Expect(`srun -Q sh -c 'echo 42 >/t-data/in' 2>/dev/null; sbatch -Q -W sum; cat result`, "42")
}

func TestAJobOnTwoNodesKeepsTheUsersGroups(t *testing.T) {
	box := boxWithNamespaces(t)
	if harness.CurrentUser(t).UID != 0 {
		t.Skip("it takes root to give a user a second group")
	}
	box.As(harness.CurrentUser(t)).Expect(`setpriv --reuid=nobody --regid=$(id -g nobody) --groups=2 sh -c '
			sbatch -Q -W -N 2 -o out --wrap "touch file; srun chgrp 2 file"; sloop why 1 >why; sloop stop'
		stat -c %g file; grep -c 'share one TMPDIR.*chgrp' why`, "2\n1")
}

func TestAHostThatForbidsNamespacesIsNamed(t *testing.T) {
	box := boxWithNamespaces(t)
	// The limit is that of the test's own namespace, in which the inner one is the last.
	box.WriteFile("host", `echo 1 >/proc/sys/user/max_user_namespaces
		exec unshare -U --map-user=1000 --map-group=1000 sh -c '
			sbatch -Q -W -N 2 -o out --wrap "mkdir /t-scratch/a; cd /t-scratch/a; srun touch b \$TMPDIR/c; ls; ls \$TMPDIR"
			grep -v ^sloop: out; grep -c "forbids namespaces" out; sloop doctor | grep -c "Site paths.*forbids"; sloop stop'`)
	box.Expect("unshare -Ur sh host", "b\nc\n1\n1")
}

const nodesJob = `#!/bin/bash -e
#SBATCH -N 2 -o out
set -- $(scontrol show hostnames)
touch $TMPDIR/first; sbcast job $TMPDIR/both; srun -N 1 -w $2 touch $TMPDIR/second
scp $2:$TMPDIR/second $TMPDIR/fetched; ssh $2 scp $TMPDIR/second $1:$TMPDIR/sent; scp job $2:$TMPDIR
srun -l sh -c 'echo $(ls $TMPDIR); hostname >$TMPDIR/name' | sort
sgather $TMPDIR/name name; [ "$(cat name.$1 name.$2)" = "$(scontrol show hostnames)" ]
srun sh -c 'getent ahostsv4 $(uname -n) | head -n 1' | cut -d' ' -f1 | sort -u | wc -l
[ "$(ssh $2 hostname -I)" = "$(getent hosts $2 | cut -d' ' -f1)" ]
srun --bcast=$TMPDIR/ true; srun rm -r $TMPDIR; srun test -d $TMPDIR; dirname $(dirname $TMPDIR) >root`

func expectNodesToDiffer(box *harness.Box) {
	box.WriteFile("job", nodesJob)
	box.Expect(`sbatch -Q -W job; echo $?; cat out; test ! -e "$(cat root)"`, "0\n0: both fetched first sent\n1: both job second\n2")
}

func TestNodesDiffer(t *testing.T) {
	for name, config := range map[string]string{"open": "", "described": "[[nodes]]\nnames = \"t-node[1-3]\"\ncpus = 1\nmemory = \"256M\"\n"} {
		t.Run(name, func(t *testing.T) {
			box := boxWithNamespaces(t)
			box.WriteFile(box.Conf, config)
			expectNodesToDiffer(box)
		})
	}
}

func TestRaysNodesHaveInterfacesAndProcessesOfTheirOwn(t *testing.T) {
	box := boxWithNamespaces(t)
	if box.Try("unshare -Urnmpf --mount-proc ip link add a type veth").Status != 0 {
		t.Skip("networks cannot be made here")
	}
	box.WriteFile("job", `#!/bin/bash
#SBATCH -N 2 -o out
: symmetric-run
srun -l sh -c 'echo $(ip -4 -br address show eth0 | grep -o "10[0-9.]*") $(getent hosts $(uname -n)) $(grep -l srun /proc/[0-9]*/comm)' | sort | cut -d' ' -f1-3,5-
(echo >/dev/tcp/10.77.0.2/9) 2>&1 | grep -m 1 -o 'Connection refused'; srun -N 1 sh -c 'exit $((PPID > 1 ? 7 : 1))' 2>/dev/null || echo $?`)
	box.Expect(`sbatch -Q -W job; grep -v ^sloop: out`, "0: 10.77.0.1 10.77.0.1\n1: 10.77.0.2 10.77.0.2\nConnection refused\n7")
}

func TestSiteInTheService(t *testing.T) {
	boxWithNamespaces(t)
	service := harness.NewService(t, "")
	user := service.Second
	t.Cleanup(func() { user.Try(`rm -r "$(cat scratch)"`) })
	user.Run(`srun -Q printenv SCRATCH >scratch`)
	expectNodesToDiffer(user)
	user.Expect(`srun -Q sh -c 'cd /t-scratch/$USER; touch a; stat -c %U a; grep CapEff /proc/self/status; squeue -h -o %u'`,
		"daemon\nCapEff:\t0000000000000000\ndaemon")

	// A map has its owner's rights, and setuid programs have no power among its mounts.
	service.Root.Run(`mkdir -m 700 private; mkdir -m 755 private/open; touch private/open/file; cp $(command -v id) id; chmod 4755 id`)
	user.WriteFile("sloop.toml", `paths = { "/t-data" = "private/open" }`)
	user.Expect(`srun -Q ls /t-data 2>/dev/null || echo refused`, "refused")
	user.WriteFile("sloop.toml", `paths = { "/t-data" = "." }`)
	user.Expect(`srun -Q /t-data/id -un`, "daemon")
}

func TestPathOutlastsTheSystemsProfile(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Run(`mkdir own; ln -s /bin/true own/fit; echo 'commands = { plot = "true" }' >sloop.toml`)
	for _, start := range []string{"bash -l", "bash\nsource /etc/profile", "sh\n. /etc/profile"} {
		box.WriteFile("job", "#!/bin/"+start+"\nfit && plot && srun echo found\n")
		box.Expect(`PATH=$PWD/own:$PATH sbatch -Q -W -o out job; tail -n 1 out`, "found")
	}
}

func TestASitesFileThatSetsModulesUpNeedNotBeHere(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.WriteFile("job", "#!/bin/bash -e\n. /t-etc/profile.d/modules.sh\nsource /usr/share/t-Modules/init/bash\necho on\nsource /usr/t-app/init/bash\n")
	box.Expect(`sbatch -Q -W -o out job; head -n 1 out; sloop why | grep -o 'job:[0-9]: the file [^,]*'`, "on\njob:5: the file /usr/t-app/init/bash")
}
