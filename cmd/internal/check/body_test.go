package check

import (
	"strings"
	"testing"
	"time"

	"sloop/cmd/internal/offline"
	"sloop/compat/release"
	"sloop/spool/cluster"
)

func openCluster(t testing.TB) *cluster.Cluster {
	c, err := offline.Parse("cluster.toml", nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// scriptOf makes one of a directive, on line 2, and commands with ¶ between their lines.
func scriptOf(directive, commands string) []byte {
	return []byte("#!/bin/bash\n#SBATCH " + directive + "\n" + strings.ReplaceAll(commands, "¶", "\n") + "\n")
}

func TestMistakesInTheBody(t *testing.T) {
	target := openCluster(t)
	for _, c := range []struct{ directive, commands, want string }{
		{"-t 5", "if true; then¶./fit", "3 error syntax"},
		{"-t 5", "echo ok¶cd <your directory>", "4 error syntax"},
		{"-t 5", "x=$((1 + 2)¶./fit", "3 error syntax"},
		{"-t 5", "conda\u00a0list¶echo 5\u00a0km", "3 warning typography"},
		{"-t 5", "./fit ${$N}", "3 warning syntax"},
		{"-t 5", "srun cd a¶cat <<END¶text¶  END", "3 error not-a-program, 4 warning syntax"},
		{"-t 5", "./fit \\ ¶echo --fast", "3 warning syntax"},
		{"-t 5", "declare -A m¶m[a.b c]=1¶((cd x; ./fit) | sort)", "4 note syntax"},
		{"-t 5", "srun --gpu-per-node=$n ./fit", "3 error option"},
		{"-t 5", "sbatch -d after_ok:$id next.sh", "3 error option"},
		{"-N 1 -n 2", "cd run && srun -c 2 ./fit", "3 error step-size"},
		{"-n 2", "mpirun -np 8 ./fit", "3 warning step-size"},
		{"-t 5", `in=$SLURM_ARRAY_TASK_ID.txt¶[ ! -r "$in" ] && exit 1¶./fit $in`, "3 warning unset-variable"},
		{"-t 5", "python fit.py 1 &¶python fit.py 2", "3 warning no-wait"},
		{"-t 5", "for i in 1 2; do ./fit $i & done¶python merge.py", "3 warning no-wait"},
		{"-t 5", "./fit | tee log || exit¶set -o pipefail", "3 warning hidden-failure"},
		{"--signal=B:USR1@30", "trap save USR1¶srun ./fit¶wait", "4 warning late-trap"},
		{"--signal=B:USR1@30", "srun ./fit &¶wait¶trap save USR1", "5 warning late-trap"},
		{"--export=CHR=X,Y", "./fit", "2 warning export-comma"},

		{"-t 5", "srun --ntask-per-node=1 ./fit", "3 error option"},
		{"-t 5", "n=two¶time srun -n $n ./fit", "4 error option"},
		{"-t 5", `opts=(--exact --whole)¶srun "${opts[@]}" ./fit`, "4 error option"},
		{"-t 5", "id=$(sbatch --parsable --mem=lots -J $USER next.sh)", "3 error option"},
		{"-t 5", "sbatch --mem=1G --mem-per-cpu=1G next.sh", "3 error option"},
		{"-t 5", "srun -n 1¶./fit", "3 error option"},
		{"-t 5", "srun --image=ubuntu ./fit", "3 note option"},

		{"-n 2", "srun -n 3 ./fit", "3 error step-size"},
		{"-n 2", "n=2¶srun --ntasks $((n * 2)) ./fit", "4 error step-size"},
		{"-n 2 -c 2", "srun -c 4 ./fit", "3 error step-size"},
		{"-N 1", "srun --nodes=2 ./fit", "3 error step-size"},
		{"-N 2 --ntasks-per-node=2", "srun -N1 -n3 ./fit", "3 error step-size"},
		{"--gres=gpu:1", "srun --gpus=2 ./fit", "3 error step-size"},
		{"-t 5", "srun --gres=gpu:1 ./fit", "3 error step-size"},
		{"--mem=1G", "srun --mem=2G ./fit", "3 error step-size"},
		{"-c 2 --mem-per-cpu=1G", "srun --mem=3G ./fit", "3 error step-size"},
		{"-N 2", "srun -n 64 ./fit", "3 note step-size"},

		{"--exclusive -c 2", "srun ./fit", "3 warning task-count"},
		{"--exclusive", "srun -c 1 ./fit", "3 warning task-count"},
		{"-c 8", "srun --cpus-per-task 2 ./fit", "3 warning task-count"},

		{"-t 5", "srun ml gcc", "3 error not-a-program"},
		{"-t 5", "srun -n1 source env.sh", "3 error not-a-program"},
		{"-t 5", "mpirun -np 1 cd run", "3 error not-a-program"},
		{"-t 5", "fit() { ./fit; }¶srun fit", "4 error not-a-program"},
		{"-t 5", "srun SEED=1 ./fit", "3 error not-a-program"},
		{"-t 5", `srun "python fit.py"`, "3 error not-a-program"},

		{"-t 5", "i=${SLURM_ARRAY_TASK_ID}¶./fit $i", "3 warning unset-variable"},
		{"-t 5", "seeds=(4 5)¶./fit ${seeds[SLURM_ARRAY_TASK_ID]}", "4 warning unset-variable"},
		{"-t 5", "srun sh -c './fit $SLURM_ARRAY_TASK_ID'", "3 warning unset-variable"},
		{"-o %A_%a.out", "./fit", "2 note unset-variable"},
		{"-t 5", "./fit -t $((SLURM_CPUS_PER_TASK - 1))", "3 warning unset-variable"},
		{"-N 2", "mpirun -np $SLURM_NTASKS ./fit", "3 warning unset-variable"},
		{"--gres=gpu:2", "torchrun --nproc_per_node=$SLURM_GPUS_PER_NODE fit.py", "3 warning unset-variable"},
		{"-t 5", "./fit $1 $SLURM_ARRAY_TASK_ID", "3 note unset-variable"},

		{`--export=ALL,SETS="a,b"`, "./fit", "2 warning export-comma"},
		{"-t 5", "rates=0.1,0.2¶sbatch --export=RATES=$rates next.sh", "4 warning export-comma"},

		{"-N 2", "srun torchrun --node_rank=${SLURM_PROCID} fit.py", "3 warning early-rank"},
		{"-n 2", `rank=$SLURM_LOCALID¶srun bash -c "./fit $rank"`, "3 warning early-rank"},
		{"-n 2", "export RANK=$SLURM_PROCID¶srun ./fit", "3 warning early-rank"},

		{"-N 2", "cp in.dat $TMPDIR/¶srun ./fit $TMPDIR/in.dat", "4 warning node-local-file"},
		{"-N 2", "f=$(mktemp)¶./prepare >$f¶mpirun ./fit --in=$f", "5 warning node-local-file"},
		{"-N 2", "d=/dev/shm/$USER¶mkdir -p $d¶tar xf in.tar -C $d¶srun ./fit $d/in", "6 warning node-local-file"},
		{"-N 2", "cd $SLURM_TMPDIR¶cp ~/in.dat .¶srun ./fit in.dat", "5 warning node-local-file"},
		{"-N 2", "date >$TMPDIR/in¶srun sh -c 'cat ${TMPDIR}/in'", "4 warning node-local-file"},

		{"-t 5", "nohup ./fit >log &", "3 warning no-wait"},
		{"-n 2", "for i in 1 2; do¶srun -n1 ./fit $i &¶sleep 1¶done¶echo done", "4 warning no-wait"},
		{"-n 2", "srun -n1 ./fit 1 &¶srun -n1 ./fit 2", "3 warning no-wait"},
		{"-n 2", "srun -n1 ./fit 1 &¶srun -n1 ./fit 2 &¶wait $!", "3 warning no-wait"},
		{"-t 5", "ls | while read f; do ./fit $f & done¶wait", "3 warning no-wait"},
		{"-t 5", "start() { ./fit & }¶start", "3 warning no-wait"},

		{"-t 5", "python fit.py 2>&1 | tee log", "3 warning hidden-failure"},
		{"-t 5", "set -eu¶./fit |& tee -a log¶./plot | tee -a log", "4 warning hidden-failure"},
		{"-t 5", "srun ./fit | gzip >log.gz", "3 warning hidden-failure"},

		{"-t 5", "cat list | while IFS= read -r x; do¶mpirun ./fit $x¶done", "4 warning loop-input"},
		{"-t 5", "fit() { srun ./fit & }¶while read x || [ -n \"$x\" ]; do fit; done <list¶wait", "3 warning loop-input"},

		{"-t 5", "module load gcc/13¶conda init¶conda activate fit", "5 warning conda-activate"},
		{"-t 5", "micromamba activate fit", "3 warning conda-activate"},

		{"--signal=B:SIGUSR2@30", "trap save USR1¶./fit &¶wait", "2 warning signal"},
		{"--signal=USR1@30", "trap save SIGUSR1¶srun ./fit &¶wait", "2 warning signal"},
		{"--signal=USR1@30", "python fit.py", "2 warning signal"},
		{"--signal=B:TERM@30", "save() { cp a b; }¶trap save INT 15¶srun ./fit¶echo done", "5 warning late-trap"},

		{"-N 1 -n 8", "python fit.py", "2 note no-launcher"},
		{"-N 2", "echo $SLURM_JOB_NODELIST¶python fit.py", "2 warning no-launcher"},
	} {
		if got := summary(Script("job.sh", scriptOf(c.directive, c.commands), under(release.Latest, target))); got != c.want {
			t.Errorf("%s: %s: got %q, want %q", c.directive, c.commands, got, c.want)
		}
	}
}

func TestCorrectBodiesGetNoFinding(t *testing.T) {
	target := openCluster(t)
	for _, c := range [][2]string{
		{"-t 5", "./fit¶exit 0¶notes (for later"},
		{"-t 5", "exec ./fit¶notes (for later"},
		{"-n 2", "n=4¶source settings.sh¶srun -n $n ./fit¶sbatch -d afterok:$a:$b,afterany:3 x.sh¶sbatch -d $after x.sh"},
		{"-N 2", "scontrol show hostnames >/tmp/h¶mpirun --hostfile /tmp/h ./fit¶srun --multi-prog /tmp/h¶srun -i /tmp/h ./fit"},
		{"-n 2", "srun -n1 ./fit &¶srun -n1 ./fit &¶wait -n¶wait -n"},
		{"-t 5", "./fit &¶tail --pid=$! -f /dev/null"},
		{"-t 5", "srun ./fit | grep -q OK || exit 1¶echo $SLURM_ARRAY_TASK_ID >>run.log"},
		{"-n 4", "singularity exec fit.sif bash run.sh"},
		{"-t 5", `[ "x$SLURM_NTASKS" = x ] || [[ ! $SLURM_CPUS_PER_TASK ]] || ./fit $SLURM_NTASKS $SLURM_CPUS_PER_TASK`},
		{"-t 5", "echo caf\xe9"},
		{"-t 5", "srun --help¶srun --mpi=list¶command -v srun¶srun $options¶srun -n $n --$more ./fit¶srun -F made-later ./fit"},
		{"-t 5", "n=x¶if [ -n \"$1\" ]; then n=1; fi¶srun -n $n ./fit"},
		{"-n 2 -c 2", "srun -n 4 -c 1 ./fit¶srun -n 1 -c 4 ./fit¶srun -O -n 9 ./fit¶srun --ntasks-per-node=4 ./fit¶srun -N 3 -n 2 ./fit"},
		{"-N 2 --ntasks-per-node=2 --gres=gpu:2", "srun -N1 ./fit¶srun --gpus=4 ./fit¶srun --gpus-per-task=1 ./fit"},
		{"--exclusive", "srun -n 64 ./fit¶srun ./fit¶srun -n1 -c4 ./fit"},
		{"-c 4", "srun -c $SLURM_CPUS_PER_TASK ./fit"},
		{"-t 5", "./fit ${SLURM_CPUS_PER_TASK:-1} ${SLURM_ARRAY_TASK_ID:?}¶echo $SLURM_NTASKS"},
		{"-t 5", `if [ -n "$SLURM_ARRAY_TASK_ID" ]; then ./fit $SLURM_ARRAY_TASK_ID; fi`},
		{"-t 5", "# Submit with sbatch --array=1-9 job.sh¶./fit $SLURM_ARRAY_TASK_ID"},
		{"-t 5", "sbatch -a 1-2 --wrap './fit $SLURM_ARRAY_TASK_ID'"},
		{"--export=A=1,HOME,SEED", "./fit"},
		{"-N 2", `srun bash -c './fit $SLURM_PROCID'¶srun bash -c "./fit \$SLURM_NODEID"¶srun -N1 -n1 ./fit $SLURM_PROCID`},
		{"-N 2", "./prepare >$TMPDIR/in¶srun ./fit <$TMPDIR/in¶srun -N1 -n1 ./fit $TMPDIR/in¶sbcast $TMPDIR/in $TMPDIR/all¶srun ./fit $TMPDIR/all"},
		{"-N 2", "TMPDIR=/scratch/$USER¶cp in $TMPDIR¶srun ./fit $TMPDIR/in"},
		{"-N 1", "cp in $TMPDIR¶srun ./fit $TMPDIR/in"},
		{"-t 5", "nvidia-smi -l 5 >gpu.log &¶./server &¶./client"},
		{"-t 5", "./a &¶a=$!¶./b &¶wait $a $!"},
		{"-t 5", "(./a & ./b & wait) &¶wait"},
		{"-t 5", "./fit &¶while kill -0 $!; do sleep 1; done"},
		{"-t 5", "set -euo pipefail¶srun ./fit | tee log"},
		{"-t 5", "srun hostname | sort¶./fit | tee log¶exit ${PIPESTATUS[0]}"},
		{"-t 5", "while read x; do srun ./fit </dev/null; srun -i none ./fit; echo $x | srun ./fit; done <list"},
		{"-t 5", "while read -u 3 x; do srun ./fit; done 3<list¶while read x <&3; do srun ./fit; done 3<list"},
		{"-t 5", "source ~/.bashrc¶conda activate fit"},
		{"-t 5", "module load miniforge¶conda activate fit"},
		{"--signal=B:USR1@30", "trap save USR1¶srun ./fit &¶wait"},
		{"--signal=B:USR1@30", "exec python fit.py"},
		{"--signal=USR1@30", "srun python fit.py"},
		{"-t 5", "for h in a b; do $RUN $h sleep infinity & done¶./fit"},
		{"-N 2", "spark-start¶python fit.py"},
		{"-n 8", "gmx mdrun -ntmpi 8"},
		{"-t 5", "usage() { echo \"see $(dirname $0)/README\"; }¶usage"},
		{"-t 5", "echo \"\\¶#!/bin/bash¶#SBATCH -t 5¶\" >next.sh"},
	} {
		if got := summary(Script("job.sh", scriptOf(c[0], c[1]), under(release.Latest, target))); got != "" {
			t.Errorf("%s: %s: %s", c[0], c[1], got)
		}
	}
}

func TestTheInterpreterDecidesWhatIsRead(t *testing.T) {
	target := openCluster(t)
	for text, want := range map[string]string{
		"#!/bin/sh\n. ./env.sh\nsource ./env.sh\n":       "3 warning not-bash",
		"#!/usr/bin/env sh\nfor i in {1..3}; do :; done": "2 warning not-bash",
		"#!/bin/sh\n./fit &>log\nwait\n":                 "2 warning not-bash",
		"#!/bin/sh\nf() { local x=${1:-a}; }\n":          "",
		"#!/bin/bash -l\nconda activate fit\n":           "",
		"#!/usr/bin/env python3\nprint(f(1))\n":          "",
		"#!/bin/zsh\nfor f (*.dat) ./fit $f\n":           "",
	} {
		if got := summary(Script("job.sh", []byte(text), target)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNestedSubmissionsNameWhatTheClusterHas(t *testing.T) {
	got := summary(Script("job.sh", scriptOf("-t 5", "sbatch -p batch a.sh¶sbatch -p long b.sh¶sbatch -p $queue c.sh"), smallCluster(t)))
	if want := "4 error cluster"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHostileScriptsEnd(t *testing.T) {
	target := openCluster(t)
	const n = 20000
	for name, commands := range map[string]string{
		"nested":     strings.Repeat("( ", 50*n),
		"chained":    strings.Repeat("a && ", 2*n) + "a",
		"doubling":   "a=x¶" + strings.Repeat("a=\"$a $a\"¶", 100) + "srun $a",
		"blank":      strings.Repeat("¶", 15*n) + "d=$0",
		"wide":       "a='" + strings.Repeat("x ", 4000) + "'¶" + strings.Repeat("./fit $a $a¶", n/10),
		"redirected": "{¶" + strings.Repeat("./fit¶", n/4) + "}" + strings.Repeat(" >a", n/4),
		"recursive":  "f() { f; g; }¶g() { f; g; }¶f",
		"loops":      strings.Repeat("for i in 1; do sleep 1; done¶", n),
		"steps":      strings.Repeat("export R=$SLURM_PROCID; cp a /tmp/a; srun --export=A=1,b ./fit $0 &¶", n/4),
	} {
		start := time.Now()
		Script("job.sh", scriptOf("-N 2", commands), target)
		t.Log(name, time.Since(start))
	}
}

func TestACommentExcusesOneCommand(t *testing.T) {
	target := openCluster(t)
	for commands, want := range map[string]string{
		"srun cd a # sloop: ignore¶srun cd b":                      "4 error not-a-program",
		"# sloop: ignore¶¶srun cd a¶srun cd b":                     "6 error not-a-program",
		"./fit \\¶$SLURM_ARRAY_TASK_ID \\¶--fast # sloop: ignore":  "",
		"# sloop: ignore¶./fit \\¶$SLURM_ARRAY_TASK_ID":            "",
		"srun ./a |¶tee a # sloop: ignore¶srun ./b | tee b":        "5 warning hidden-failure",
		"#SBATCH --mem=16 # sloop: ignore¶#SBATCH --mem-per-gpu=x": "4 error option",
		"# sloop: ignore¶#SBATCH --site-option¶srun cd a":          "5 error not-a-program",
	} {
		if got := summary(Script("job.sh", scriptOf("-t 5", commands), target)); got != want {
			t.Errorf("%s: got %q, want %q", commands, got, want)
		}
	}
}
