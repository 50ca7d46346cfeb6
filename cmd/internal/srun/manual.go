package srun

import (
	"sloop/compat/getopt"
	"sloop/compat/option"
)

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... COMMAND [ARG]... [: [OPTION]... COMMAND [ARG]...]..."},
		Description: "Run a command as the tasks of a step, and relay their streams.\n\n" +
			"Inside a job, or with --jobid, the step takes its resources from that job, and waits while other steps hold them. " +
			"Otherwise srun makes a job of its own, which ends with it.\n\n" +
			"The exit status is 128 plus the highest signal that killed a task, or else the tasks' highest exit code. " +
			"One Ctrl-C reports on the tasks, and a second within a second ends them.",
		Options: option.Srun.Rows(),
		Operand: getopt.Programs,
		Environment: []getopt.Variable{
			{Name: "SLURM_EXIT_ERROR", Help: "exit status for an error of srun's own"},
			{Name: "SLURM_EXIT_IMMEDIATE", Help: "exit status when --immediate finds the resources busy"},
			{Name: "SLURM_HOSTFILE", Help: "file that names a node for each task"},
		},
		Examples: []getopt.Example{
			{Command: "srun -n 4 -l hostname", Help: "Run four tasks, and label their output."},
			{Command: "srun --pty bash", Help: "Get a shell in a new job."},
			{Command: "srun --jobid=12 --overlap --pty top", Help: "Look into a running job."},
		},
	}
}
