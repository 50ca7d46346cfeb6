//go:build clients

package test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"sloop/test/harness"
)

const buildRoot = `set -e
mkdir -p root/bin root/etc root/tmp root/opt/app root/proc root/sys root/dev root/var/tmp
cp /bin/busybox root/bin && for name in $(busybox --list | grep -vx busybox); do ln -s busybox root/bin/$name; done
echo inside >root/opt/app/marker && touch root/etc/passwd root/etc/group
printf '#!/bin/sh\nexport ENTERED=yes\nexec "$@"\n' >root/entry && chmod +x root/entry
tar -C root -cf root.tar .
podman import -q --change ENV=PATH=/bin --change ENV=COLOUR=image --change ENV=PYTORCH_VERSION=2 --change WORKDIR=/opt/app \
	--change 'ENTRYPOINT=["/entry"]' root.tar localhost/tiny`

// containerBox has the engines that .ci/install-containers installs, and a small
// image: localhost/tiny in a store of Podman's own, and ./tiny.sif.
func containerBox(t testing.TB) *harness.Box {
	box := harness.NewAs(t, harness.CurrentUser(t))
	box.WriteFile("storage.conf", "[storage]\ndriver = \"vfs\"\ngraphroot = \""+box.Dir+"/store\"\nrunroot = \""+box.Dir+"/run\"\n")
	if _, err := os.Stat("/sys/fs/cgroup/unified/cgroup.procs"); err == nil {
		// crun refuses a host with both versions of cgroups, even when it is to make none.
		box.WriteFile("podman", `#!/bin/sh
exec unshare --mount sh -c 'umount /sys/fs/cgroup/unified && exec /usr/bin/podman "$@"' - "$@"`)
	}
	box = box.With("CONTAINERS_STORAGE_CONF="+box.Path("storage.conf"),
		"PATH="+box.Work+":"+box.Run(`echo "$PATH"`)+":/usr/sbin:"+cmp.Or(os.Getenv("SLOOP_CLIENTS"), "/var/tmp/sloop-clients")+"/apptainer/bin")
	box.Run(buildRoot + "\npodman save -q -o tiny.tar localhost/tiny && apptainer --silent build tiny.sif docker-archive:tiny.tar")
	return box
}

func TestClientsContainers(t *testing.T) {
	for engine, image := range map[string]string{"Apptainer": "./tiny.sif", "Podman": "podman://localhost/tiny"} {
		t.Run(engine, func(t *testing.T) {
			box := containerBox(t).With("IN=--container-image="+image, "COLOUR=host", "MINE=a $b, 'c'", "SLOOP_CPUS=2")
			// Podman stays with root, as the user nobody has no subordinate ids.
			if engine == "Apptainer" && os.Geteuid() == 0 {
				box.Run("chown nobody . && mkdir ../nobody && chown nobody ../nobody")
				box = box.As(harness.LookupUser(t, "nobody")).With("XDG_DATA_HOME=" + box.Dir + "/nobody")
			}
			checkContainerOptions(box, engine)
			checkContainerAsJob(box)
			checkContainerFiles(box)
		})
	}
}

func checkContainerOptions(box *harness.Box, engine string) {
	box.Expect(`srun $IN sh -c 'cat /opt/app/marker; echo "$COLOUR ${PATH%%:*} [$LANG$ENTERED] $MINE"'`, "inside\nimage /bin [] a $b, 'c'")
	box.Expect(`srun $IN --container-env=COLOUR --container-entrypoint sh -c 'echo $COLOUR $ENTERED'`, "host yes")
	box.Expect(`srun $IN --container-workdir=/opt cat app/marker`, "inside")
	if engine == "Podman" {
		box.Expect(`srun $IN pwd`, "/opt/app")
	}
	box.Expect(`mkdir data; srun $IN --container-mounts=./data:/rw,./data:/ro:ro sh -c 'echo a >/rw/f; echo b >/ro/f; echo c >/opt/app/f' 2>&1 | grep -c Read-only; cat data/f`, "2\na")
	box.Expect(`srun $IN --container-mount-home cat $HOME/work/data/f`, "a")
	box.Expect(`srun $IN --container-unshare=net --container-remap-root sh -c 'grep -c eth /proc/net/dev; id -u'`, "0\n0")
	if result := box.Try(`srun $IN --container-mounts=/missing:/m true`); result.Status == 0 || !strings.Contains(result.Stderr, "/missing") {
		box.T.Errorf("mounting what does not exist: %+v", result)
	}
}

func checkContainerAsJob(box *harness.Box) {
	box.Expect(`srun -l -n2 $IN sh -c 'echo $SLURM_PROCID $RANK' | sort`, "0: 0 0\n1: 1 1")
	box.Expect(`srun -c1 $IN nproc; echo piped | srun $IN cat; srun $IN sh -c 'exit 7' 2>/dev/null; echo $?`, "1\npiped\n7")
	box.Expect(`sbatch -Q --wait -o out $IN --wrap 'cat /opt/app/marker' && cat out`, "inside")
	box.Expect(`script -qec "srun --pty $IN sh -c 'test -t 0 && echo terminal'" /dev/null | grep -o terminal`, "terminal")
	hog := box.Run(`sbatch --parsable --mem=150M $IN --wrap 'head -c 600000000 /dev/zero | tail -n1 >/dev/null'`)
	box.Await("sacct -nXP -o state -j "+hog, "OUT_OF_MEMORY")
	sleeper := box.Run(`sbatch --parsable -o out $IN --wrap 'echo up; sleep 999'`)
	box.Await("cat out", "up")
	box.Run("scancel " + sleeper)
	box.Await("squeue -h", "")
	if left := box.Named("sleep"); len(left) > 0 {
		box.T.Errorf("the container outlived its job: %v", left)
	}
}

func checkContainerFiles(box *harness.Box) {
	box.Run(`srun $IN --container-name=kept:create --container-writable sh -c 'echo changed >/opt/app/marker'`)
	box.Expect(`srun --container-name=kept sh -c 'cat /opt/app/marker; echo $COLOUR'; srun $IN cat /opt/app/marker`, "changed\nimage\ninside")
	for _, name := range []string{"kept:create $IN", "kept:exec", "unknown"} {
		box.Expect(`srun --container-name=`+name+` true 2>&1 | grep -c 'error: pyxis: the'`, "1")
	}
	box.Run(`srun $IN --container-writable --container-save=./saved.sqsh sh -c 'echo saved >/opt/app/marker'`)
	box.Expect(`srun --container-image=./saved.sqsh cat /opt/app/marker; ls ${XDG_DATA_HOME:-~/.local/share}/sloop/containers`, "saved\nkept")
}

func TestClientsContainersInScriptsWorkAsTheyAre(t *testing.T) {
	containerBox(t).Expect(`sbatch -Q --wait -o out --wrap 'singularity --silent exec --userns tiny.sif cat /opt/app/marker' && cat out`, "inside")
}

func TestClientsContainersDocs(t *testing.T) { playDocs(t, "console containers", containerBox) }
