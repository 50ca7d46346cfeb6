# Accounting has backticks for the double quotes of a name.
$ sbatch -Q -J 'say "hi"' --wrap true; settle; sacct -nXP -o JobName; squeue -h -t all -o %j
  say `hi`
  say "hi"
$ sacct -l -o JobID; sacct -o JobID -l
! sacct: fatal: Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.
! sacct: fatal: Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.
? 1
# A document has the script, if it is asked for.
$ sacct --json -B -j 1 | grep '"script"'
        "script": "#!\/bin\/sh\n# This script was created by sbatch --wrap.\n\ntrue\n",
# An empty list draws a warning.
$ squeue --json | grep description; scontrol --json show partition nope | grep description
        "description": "Zero jobs to dump",
        "description": "No partitions to dump",
