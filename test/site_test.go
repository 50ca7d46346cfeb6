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
