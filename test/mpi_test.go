//go:build clients

package test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sloop/test/harness"
)

// mpiLibrary is one of those that .ci/install-mpi installs.
type mpiLibrary struct {
	name string
	// debian is the suffix of Debian's commands, and conda the name of an environment.
	debian, conda string
	onlyPMIx      bool
}

var mpiLibraries = []mpiLibrary{
	{name: "DebianMPICH", debian: ".mpich"},
	{name: "DebianOpenMPI", debian: ".openmpi", onlyPMIx: true},
	{name: "CondaMPICH", conda: "mpich"},
	{name: "CondaOpenMPI", conda: "openmpi", onlyPMIx: true},
}

const fourRanks = "rank 0 of 4: sum 6\nrank 1 of 4: sum 6\nrank 2 of 4: sum 6\nrank 3 of 4: sum 6"

// box returns a box with the library on its PATH, and the program ./sum built on it.
func (l mpiLibrary) box(t *testing.T) *harness.Box {
	box := harness.New(t)
	box.WriteFile("sum.c", readFile(t, "testdata/mpi/sum.c"))
	if l.conda == "" {
		box.Run("mpicc" + l.debian + " -o sum sum.c")
		return box
	}
	prefix := filepath.Join(cmp.Or(os.Getenv("SLOOP_CLIENTS"), "/var/tmp/sloop-clients"), l.conda)
	box.Run(fmt.Sprintf("gcc -o sum sum.c -I%[1]s/include -L%[1]s/lib -Wl,-rpath,%[1]s/lib -lmpi", prefix))
	return box.With("PATH="+prefix+"/bin:"+box.Run(`echo "$PATH"`),
		// On some hosts Open MPI 5 cannot pair its own interfaces, with or without sloop.
		"OMPI_MCA_btl_tcp_if_include=lo")
}

func eachMPI(t *testing.T, check func(t *testing.T, l mpiLibrary, box *harness.Box)) {
	for _, l := range mpiLibraries {
		t.Run(l.name, func(t *testing.T) { check(t, l, l.box(t)) })
	}
}

// Each way to start a program gives one world, on one node and on two, in the
// open cluster and in a described one.
func TestClientsMPIFormsOneWorld(t *testing.T) {
	eachMPI(t, func(t *testing.T, l mpiLibrary, box *harness.Box) {
		for _, cluster := range []string{"", "[[nodes]]\nnames = \"n[1-2]\"\ncpus = 4\nmemory = \"4G\"\n"} {
			box.WriteFile(box.Conf, cluster)
			box.Run("scontrol reconfigure")
			for _, shape := range []string{"-N 1 -n 4", "-N 2 --ntasks-per-node=2"} {
				box.Expect("srun -Q "+shape+" ./sum | sort", fourRanks)
				for _, launcher := range []string{"srun", "mpiexec" + l.debian} {
					box.Expect(fmt.Sprintf("sbatch -Q -W -o out %s --wrap '%s ./sum'; sort out", shape, launcher), fourRanks)
					box.Expect(fmt.Sprintf("salloc -Q %s %s ./sum | sort", shape, launcher), fourRanks)
				}
			}
		}
	})
}

func TestClientsMPIRanksStayTasks(t *testing.T) {
	eachMPI(t, func(t *testing.T, l mpiLibrary, box *harness.Box) {
		protocol := "pmi2"
		if l.onlyPMIx {
			protocol = "pmix"
		}
		box.WriteFile("task", "#!/bin/sh\necho $(./sum) task $SLURM_PROCID node $SLURM_NODEID\nexit $((SLURM_PROCID * 7))\n")
		box.Expect("srun -Q -l -N 2 --mpi="+protocol+" ./task 2>/dev/null >out; echo $?; sort out",
			"7\n0: rank 0 of 2: sum 1 task 0 node 0\n1: rank 1 of 2: sum 1 task 1 node 1")
		box.Expect("srun ./sum", "rank 0 of 1: sum 0")
	})
}

func TestClientsMPIAbortEndsTheStep(t *testing.T) {
	eachMPI(t, func(t *testing.T, _ mpiLibrary, box *harness.Box) {
		if result := box.Try("timeout 30 srun -Q -n 3 ./sum 9"); result.Status == 0 || strings.Contains(result.Stderr, "forcing") {
			t.Errorf("got %+v", result)
		}
		box.Await("squeue -h", "")
	})
}

// A program that is hidden behind a script either works or is refused.
func TestClientsMPIIsNeverSilentlyAlone(t *testing.T) {
	eachMPI(t, func(t *testing.T, l mpiLibrary, box *harness.Box) {
		box.WriteFile("wrapper", "#!/bin/sh\nexec ./sum\n")
		if !l.onlyPMIx {
			box.Expect("srun -Q -n 4 ./wrapper | sort", fourRanks)
			return
		}
		result := box.Try("srun -Q -n 4 ./wrapper")
		if result.Status == 0 || result.Stdout != "" || !strings.Contains(result.Stderr, "use --mpi=pmix") {
			t.Errorf("got %+v", result)
		}
	})
}

func TestClientsMPIFromPython(t *testing.T) {
	for _, l := range mpiLibraries {
		if l.conda != "" {
			l.box(t).Expect(`srun -Q -N 2 -n 3 python -c 'from mpi4py.MPI import COMM_WORLD as w; print(w.allreduce(w.rank))'`, "3\n3\n3")
		}
	}
}

func TestClientsMPIAcrossComponents(t *testing.T) {
	eachMPI(t, func(_ *testing.T, _ mpiLibrary, box *harness.Box) {
		box.Expect("srun -Q -n 1 ./sum : -n 3 ./sum | sort", fourRanks)
	})
}

func TestClientsMPIDocs(t *testing.T) { playDocs(t, "console mpi", harness.New) }
