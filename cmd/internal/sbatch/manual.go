package sbatch

import (
	"sloop/compat/getopt"
	"sloop/compat/option"
)

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... [SCRIPT [ARGUMENT]...]", "[OPTION]... --wrap COMMAND", "[OPTION]... : [OPTION]... SCRIPT"},
		Description: `Queue a batch script, and print its job id once the job is on disk. With no SCRIPT, read it from standard input.

The script must begin with #! and is copied at once, so later edits do not reach the job. Its output goes to
slurm-JOBID.out unless --output names another file.

Options can also be given on lines that begin with #SBATCH, ahead of the script's first command. Nothing in such a line
is expanded. The command line overrides the SBATCH_* variables, which override the script. Lines that begin with #PBS or
#BSUB are translated. A colon on the command line, or the line "#SBATCH hetjob", begins another component of a
heterogeneous job.`,
		Options: option.Sbatch.Rows(),
		Operand: getopt.Files,
		Environment: []getopt.Variable{
			{Name: "SBATCH_WAIT4SWITCH", Help: "default for the time of `--switches`"},
			{Name: "SLURM_EXIT_ERROR", Help: "exit status for a job that is refused, in place of 1"},
			{Name: "SLURM_HOSTFILE", Help: "file that names a node for each task"},
			{Name: "SLURM_UMASK", Help: "umask of the job, in place of the caller's"},
			{Name: "SLOOP_STRICT", Help: "refuse a job that the open cluster would have to adapt"},
		},
		Examples: []getopt.Example{
			{Command: "sbatch -c 4 --mem 8G -t 1:00:00 train.sh", Help: "Run train.sh with 4 CPUs and 8 GB, for an hour at most."},
			{Command: "sbatch --array 1-100%4 --wrap './fit $SLURM_ARRAY_TASK_ID'", Help: "Run a hundred fits, four at a time."},
			{Command: "sbatch -d afterok:$(sbatch --parsable first.sh) second.sh", Help: "Run second.sh if first.sh succeeds."},
		},
	}
}
