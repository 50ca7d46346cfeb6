# A table's jobs wait for their times. Slurm must be told to take tables.
$ [ -n "$SLOOP_CONF" ] || { admin sed -i '1a ScronParameters=enable' /etc/slurm/slurm.conf; admin scontrol reconfigure; eventually 'scontrol show config | grep "Scron.*enable"'; }
$ scrontab -l
  no crontab for <user>
? 1
$ cat >table <<END
> # Two jobs.
> X="a b"
> #SCRON -t 5 -J one
> #SCRON -o $PWD/log --open-mode=append
> */20 3 29 2 * echo \$X \$SLURM_JOB_NAME \$MINE; exit 3
> @yearly /bin/date -u
> END
$ MINE=1 scrontab table; scrontab -l
  # Two jobs.
  X="a b"
  #SCRON -t 5 -J one
  #SCRON -o <dir>/log --open-mode=append
  */20 3 29 2 * echo $X $SLURM_JOB_NAME $MINE; exit 3
  @yearly /bin/date -u
$ reason 1 BeginTime; reason 2 BeginTime; squeue -h -S i -o '%i %j %T %r %l'; squeue -h -j 1 -O cronjob:0; scontrol show job 1 | grep -A1 -B1 Cron | cut -d= -f1; scontrol show job 1 | grep Cron
  1 one PENDING BeginTime 5:00
  2 /bin/date PENDING BeginTime 1:00:00
  Yes
     StartTime
     CronJob
     SuspendTime
     CronJob=Yes CrontabSpec="0,20,40 3 29 2 *"
$ scontrol write batch_script 1 -
  #!/bin/sh
  # This job was submitted through scrontab
  #SCRON -t 5 -J one
  #SCRON -o <dir>/log --open-mode=append
  # crontab time request was: '*/20 3 29 2 *'
  echo a b $SLURM_JOB_NAME $MINE; exit 3
$ scontrol update job 1 StartTime=now
! Cannot modify scrontab jobs through scontrol for job 1
? 1
$ scancel 1; await 1 CANCELLED; scrontab -l
  # Two jobs.
  X="a b"
  #DISABLED: #SCRON -t 5 -J one
  #DISABLED: #SCRON -o <dir>/log --open-mode=append
  #DISABLED: */20 3 29 2 * echo $X $SLURM_JOB_NAME $MINE; exit 3
  @yearly /bin/date -u
$ printf '#SCRON -p nope\n@daily true\n' >bad; scrontab bad 2>&1
  There was an issue with the job submission on lines 1-2
  The error code return was: Invalid partition name specified
  The error message was: invalid partition specified: nope
? 1
$ echo '61 * * * * true' >bad; scrontab bad 2>&1 | tail -1; squeue -h -o %j
  There are errors in your crontab.
  /bin/date
$ scrontab nofile
! scrontab: fatal: failed to open nofile
? 1
$ scrontab -r; eventually '[ -z "$(squeue -h)" ]'; scrontab -l
  no crontab for <user>
? 1
