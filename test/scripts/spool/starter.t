# The dispatcher keeps nothing of the command that started it: a pipe still ends, and a lock is let go.
$ (exec 9>lock 8>&1; flock 9; cd /; SECRET=hunter2 squeue -h) | cat; flock -n lock echo free
  free
$ sbatch -Q -W -o out --export=NONE --wrap 'env | grep -c hunter2; true'; cat out
  0
# `sloop COMMAND` is COMMAND, and a job finds the commands even where its submitter's PATH has none.
$ ln -s "$(command -v sloop)" sloop; PATH=/usr/bin:/bin ./sloop sbatch -Q -W -o out --wrap 'squeue -h -o %i; sloop version'; cat out
  2
  sloop ...
# Names and paths need not be UTF-8.
$ mkdir $'caf\xe9'; sbatch -Q -W -D $'caf\xe9' -J $'na\xefve' -o '%x' --wrap 'echo here'; sloop stop; cat $'caf\xe9/na\xefve'; sacct -nXP -j 3 -o JobName
  here
  na\xefve
# A spool's path may be longer than a socket's.
$ SLOOP_SPOOL=$PWD/$(printf 'long/%.0s' $(seq 40))spool srun echo reached
  reached
