# A minute passes in a second.
$ export SLOOP_TIME_SCALE=60

# A step has a limit of its own, and the job goes on.
$ sbatch -Q -W -o out --wrap 'srun -t 1 sleep 600; echo status $?'; grep -v 'Force Terminated' out; sacct -nP -j 1 -o JobID,State
  [...] error: *** STEP 1.0 ON ... CANCELLED AT ... DUE TO TIME LIMIT ***
  srun: error: ...: task 0: Terminated
  status 143
  1|COMPLETED
  1.batch|COMPLETED
  1.0|TIMEOUT

# Time spent suspended does not count: job 2 outlasts job 3, which began later with the same limit.
$ sbatch -Q -t 4 --wrap 'gate go'; await 2 RUNNING; scontrol suspend 2
$ sbatch -Q -W -t 4 --wrap 'sleep 600'; touch go; scontrol resume 2; settle; sacct -nXP -j 2,3 -o State
  COMPLETED
  TIMEOUT

# A limit that is lowered takes effect at once.
$ sbatch -Q -t 600 --wrap 'sleep 600'; await 4 RUNNING; scontrol update JobId=4 TimeLimit=1; await 4 TIMEOUT

# A job is told the time that it really has left, and so is a job that it submits.
$ left='echo $((SLURM_JOB_END_TIME - SLURM_JOB_START_TIME))'; sbatch -Q -W -t 600 -o out --export=NONE --wrap "$left; sbatch -Q -W -t 1200 -o inner --wrap '$left'"; cat out inner
  600
  1200
$ sbatch -Q -H -t 90 --wrap true; squeue -h -j 7 -o '%l %L'
  1:30:00 1:30

# The scale is that of the command's own jobs, whatever else is queued.
$ SLOOP_TIME_SCALE= sbatch -Q -H -t 90 --wrap true; SLOOP_TIME_SCALE=5400 sbatch -Q -H -t 90 --wrap true; squeue -h -S i -o %L
  1:30
  1:30:00
  0:01
$ SLOOP_TIME_SCALE=fast sbatch --wrap true
! sbatch: error: ...SLOOP_TIME_SCALE: ...
? 1
