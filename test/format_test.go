package test

import (
	"os"
	"testing"

	"sloop/test/harness"
)

// The files in testdata/spool-format-1 were written by sloop 0.1.0, and must never change.
func TestSpoolOfFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	box := harness.NewAs(t, harness.CurrentUser(t))
	if err := os.CopyFS(box.Spool, os.DirFS("testdata/spool-format-1")); err != nil {
		t.Fatal(err)
	}
	box.WriteFile(box.Conf, box.ReadFile(box.Spool+"/cluster.toml"))
	box.Expect("sacct -anPD -j 1,2,4 -o JobID,JobName,State,ExitCode,NodeList,Comment", `1|steps|FAILED|3:0|n[1-2]|note
1.batch|batch|FAILED|3:0|n1|
1.0|true|COMPLETED|0:0|n[1-2]|
2_1|sweep|COMPLETED|0:0|n1|
2_1.batch|batch|COMPLETED|0:0|n1|
2_2|sweep|COMPLETED|0:0|n1|
2_2.batch|batch|COMPLETED|0:0|n1|
4|again|REQUEUED|0:0|n1|
4.batch|batch|CANCELLED|0:15|n1|
4|again|COMPLETED|0:0|n1|
4.batch|batch|COMPLETED|0:0|n1|`)
	box.Expect("squeue -h -S i -o '%i %j %c %l %E'", "5_[0,2,4%1] waiting 2 7:00 (null)\n6 after 1 UNLIMITED afterok:5_*(unfulfilled)")
	box.Expect("sacct -an -B -j 1 | tail -1; scontrol write batch_script 5 - | tail -1", "srun true; exit 3\necho $COLOUR $SLURM_CPUS_PER_TASK")
	box.Expect("sinfo -h -R -o '%N %E'; sbatch --parsable -H --wrap true", "n2 repairs\n7")
}
