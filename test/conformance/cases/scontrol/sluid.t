# A SLUID names a job wherever its id does.
$ sbatch -Q -H --wrap 'gate g'; s=$(squeue -h -O sluid:0 | tr -d ' ')
$ squeue -h -j $s -o '%i %T'; scontrol show job $s | grep -o 'JobId=1'
  1 PENDING
  JobId=1
$ scontrol update job $s comment=x; scontrol release $s; await 1 RUNNING; squeue -h -o %k
  x
$ scancel $s; settle; sacct -nXP -j $s -o jobid,exitcode
  1|0:0
