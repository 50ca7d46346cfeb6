# Nextflow's Slurm executor. It submits a wrapper by its relative name, with directives that are parted by spaces.
$ cat >.command.run <<END
> #!/bin/bash
> #SBATCH -J nf-align_(1)
> #SBATCH -o $PWD/.command.log
> #SBATCH --no-requeue
> #SBATCH --signal B:USR2@30
> #SBATCH -c 2
> #SBATCH -t 01:30:00
> #SBATCH --mem 2048M
> #SBATCH -p batch
> #SBATCH -A chem
> trap 'echo 143 >.exitcode; exit 143' TERM INT USR2
> echo out; echo err >&2; touch up
> gate go & wait
> echo 0 >.exitcode
> END
$ sbatch .command.run 2>&1; eventually '[ -e up ]'
  Submitted batch job 1
$ poll() { squeue --noheader -o '%i %t' -t all "$@" 2>&1 | sort; }
$ poll -p batch -u $USER; poll --only-job-state
  1 R
  1 R
$ touch go; settle; poll -u $USER; cat .exitcode .command.log
  1 CD
  0
  out
  err
# It cancels with scancel, and the wrapper's trap records that.
$ rm go up; sbatch .command.run; eventually '[ -e up ]'; scancel 2; settle; poll -u $USER; cat .exitcode
  Submitted batch job 2
  1 CD
  2 CA
  143
# The tasks of an array are looked up as A_a.
$ printf '#!/bin/bash\n#SBATCH --array 0-2\n#SBATCH -J nf-array\n#SBATCH -o /dev/null\n#SBATCH --no-requeue\n#SBATCH --mem-per-cpu 512M\ntouch task.$SLURM_ARRAY_TASK_ID\n' >.command.run
$ sbatch .command.run; settle; poll -u $USER | grep _; ls task.*
  Submitted batch job 3
  3_0 CD
  3_1 CD
  3_2 CD
  task.0
  task.1
  task.2
