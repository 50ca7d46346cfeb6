# sacct and seff know nothing of a job for as long as accounting lags. The queue and sloop why do.
$ printf '[delays]\naccounting = "1h"\n' >$SLOOP_CONF
$ sbatch -Q -W --wrap 'exit 3'; sacct -nP -j 1; squeue -h -t all -o %T; sloop why 1 | head -n 1
  FAILED
  Job 1 (wrap) ran for ...3...
$ seff 1
! Job not found.
? 2
# Then they tell of it as it was, and in the end as it is.
$ printf '[delays]\naccounting = "3s"\n' >$SLOOP_CONF
$ sbatch -Q --wrap 'gate go; exit 3'; eventually 'sacct -nXP -j 2 -o State | grep RUNNING'
$ touch go; await 2 FAILED; sacct -nP -j 2 -o JobID,State,ExitCode,End
  2|RUNNING|0:0|Unknown
  2.batch|RUNNING|0:0|Unknown
$ settle; sacct -nXP -j 2 -o State,ExitCode
  FAILED|3:0
