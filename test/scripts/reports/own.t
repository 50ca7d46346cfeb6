# Where the reports go beyond what can be recorded from Slurm.
$ sbatch -Q -H -a 0-12:2 --wrap true; squeue -h -r -o %K | xargs
  0 2 4 6 8 10 12
# Accounting has no delay, so a window that ends now has a job that has just been submitted.
$ sbatch -Q -J fresh --wrap 'gate go'; sacct -nPX -S now-1hour -E now --name fresh -o JobID
  2
# sstat names the processes of a step.
$ scancel 2; sbatch -Q --wrap 'echo $$ >pid; exec gate go'; eventually 'test -s pid'; sstat -nP -j 3.batch -o Pids | grep -qw "$(cat pid)" && echo same
  same
$ seff 3 | sed -n '4p;$p'
  State: RUNNING
  WARNING: Efficiency statistics can only be obtained after the job has ended as seff tool is based on the accounting database data.
$ seff 1 | tail -n 1; seff 99
  Efficiency not available for jobs in the PENDING state.
! Job not found.
? 2
# The open cluster's adaptations are the system's comment.
$ sbatch -Q -H -c 4096 --wrap true; squeue -h -j 4 -O system_comment: | grep -c CPU; sacct -nP -j 4 -o SystemComment | grep -c CPU
  1
  1
# No format makes a column wider than the limit.
$ squeue -h -j 4 -o %99999999999i | wc -c
  65537
# The extremes of a step are those of single tasks.
$ scancel 3; srun -Q -O -n 3 sh -c 'head -c $((SLURM_PROCID == 1 ? 8 : 1))M /dev/zero >/dev/null'; sacct -nP -j 5.0 -o MaxDiskWrite,MaxDiskWriteTask
  8...M|1
