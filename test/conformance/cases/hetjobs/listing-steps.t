$ sbatch -Q -n1 : -n1 -p gpu --wrap 'srun --het-group=1 gate go'; eventually 'squeue -hs | grep gate'
# An id names the steps of one component only.
$ squeue -hs -j 1 -o %i; squeue -hs -j 2 -o %i
  1.batch
  2.0
# sstat shows raw ids.
$ sstat -nP -j 2 -o JobID
  2.0
$ touch go; settle
