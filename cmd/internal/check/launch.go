package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/shell"
)

// spread tells whether a command starts tasks on several nodes, and several tasks.
func (b *body) spread(c *shell.Command) (nodes, tasks bool) {
	if !c.Is(launchers) || c.Function {
		return false, false
	}
	jobNodes := max(b.job.MinNodes, 1)
	if b.job.TasksPerNode > 0 {
		jobNodes = max(jobNodes, b.job.Tasks/b.job.TasksPerNode)
	}
	step := b.steps[c]
	if step == nil {
		alone := slices.Contains([]string{"-n 1", "-np 1"}, strings.Join(shell.Texts(c.Args()[:min(2, len(c.Args()))]), " "))
		return jobNodes > 1 && !alone, tasksOf(b.job, jobNodes) > 1 && !alone
	}
	count := b.stepSize(step).tasks
	if slices.ContainsFunc(step.unknown, func(long string) bool { return strings.HasPrefix(long, "ntasks") || long == "nodes" }) && !step.typed("ntasks") {
		count = max(count, tasksOf(b.job, jobNodes))
	}
	return jobNodes > 1 && count > 1 && (!step.typed("nodes") || step.MinNodes > 1), count > 1
}

// checkRanks finds a task's own variable that the batch shell expands, for all tasks alike.
func (b *body) checkRanks() {
	const ofTask, ofNode = "SLURM_PROCID SLURM_LOCALID ", "SLURM_NODEID "
	var exported []shell.Word
	for _, c := range b.Commands {
		if c.Is("export") {
			exported = append(exported, slices.DeleteFunc(slices.Clone(c.Args()), func(w shell.Word) bool { return !namesRank(w) })...)
			exported = exported[max(0, len(exported)-16):]
		}
		var names string
		switch nodes, tasks := b.spread(c); {
		case nodes:
			names = ofTask + ofNode
		case tasks:
			names = ofTask
		default:
			continue
		}
		if reading, ok := firstReading(slices.Concat(c.Args(), c.Env, exported), names); ok && !b.Sets[reading.Name] {
			b.add(reading.Line, Warning, ruleRank, fmt.Sprintf("the batch shell expands $%s before %s starts, so every task is told 0", reading.Name, c.Name()),
				fmt.Sprintf("let each task expand it, as in %s bash -c 'program --rank=$%s'", c.Name(), reading.Name))
		}
	}
}

func namesRank(assignment shell.Word) bool {
	_, ok := assignment.Reading("SLURM_PROCID SLURM_LOCALID SLURM_NODEID")
	return ok
}

// mayLaunch errs towards yes: a script that reads its own size, runs things side
// by side or calls another script is taken to know what it is doing.
func mayLaunch(c *shell.Command) bool {
	const others = " jsrun charmrun torchrun horovodrun ssh pdsh clush parallel xargs ray dask deepspeed accelerate launcher distributed " +
		"snakemake nextflow make spark pyspark hadoop flux cromwell toil sbatch mpi mpirun mpiexec runmpi lmp orca g09 g16 cp2k turbomole " +
		"abaqus ansys fluent comsol starccm molpro nwchem qchem"
	for _, word := range c.AllWords() {
		if strings.HasSuffix(word.Text, ".sh") && !c.Is(chores) {
			return true
		}
		for _, part := range words(strings.ToLower(word.Text)) {
			if slices.Contains(strings.Fields(launchers+others), part) || containsAny(part, "mpirun", "mpiexec") {
				return true
			}
		}
		for _, reading := range word.Reads {
			if strings.HasPrefix(reading.Name, "SLURM_") && containsAny(reading.Name, "TASKS", "NPROCS", "NODE") && !c.Is(printers) {
				return true
			}
		}
	}
	return c.Background != nil || strings.Contains(c.Name(), "$") || c.Is("sh bash eval")
}

// setsParallelism reports whether a command tells its program how many threads or processes to use.
func setsParallelism(c *shell.Command) bool {
	return slices.ContainsFunc(slices.Concat(c.Env, c.Args()), func(w shell.Word) bool {
		name, _, _ := strings.Cut(strings.ToLower(w.Text), "=")
		isOption := strings.HasPrefix(name, "-") || c.Is("export") || len(c.Env) > 0
		return isOption && containsAny(name, "thread", "cpu", "core", "worker", "proc", "jobs") || strings.HasPrefix(name, "+p") ||
			slices.Contains([]string{"-nt", "-ntmpi", "-ntomp", "-np", "-j", "-@"}, name)
	})
}

func (b *body) checkLauncher() {
	o := b.job
	if !slices.ContainsFunc(b.Commands, works) || slices.ContainsFunc(b.Commands, mayLaunch) {
		return
	}
	switch tasks := b.lineOfAny("ntasks", "ntasks-per-node"); {
	case o.MinNodes > 1:
		b.add(cmp.Or(b.lineOfAny("nodes", "nodelist"), 1), Warning, ruleNoLauncher,
			fmt.Sprintf("the job has %d nodes, but nothing starts a program on any but the first", o.MinNodes),
			"start the program with srun or mpirun, or ask for one node")
	case o.Tasks > 1 && tasks != 0 && !slices.ContainsFunc(b.Commands, setsParallelism):
		// On one node, the script has the CPUs of all the tasks.
		severity := Warning
		if mostNodes(o) == 1 {
			severity = Note
		}
		b.add(tasks, severity, ruleNoLauncher, fmt.Sprintf("the job has %d tasks, but its commands run only once, on one node", o.Tasks),
			fmt.Sprintf("start the program with srun or mpirun; for one program with threads, ask for --cpus-per-task=%d", o.Tasks*max(o.CPUsPerTask, 1)))
	}
}
