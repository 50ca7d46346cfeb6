# A job of a table goes back to the queue when it ends, and has nothing of its submitter's environment.
$ [ -n "$SLOOP_CONF" ] || { admin sed -i '1a ScronParameters=enable' /etc/slurm/slurm.conf; admin scontrol reconfigure; eventually 'scontrol show config | grep "Scron.*enable"'; }
$ printf 'X="a b"\n#SCRON -o %s/log\n* * * * * echo $X $SLURM_JOB_NAME $MINE; exit 3\n' "$PWD" | MINE=1 scrontab -
$ PATIENCE=90 eventually 'scontrol show job 1 | grep Restarts=1'; reason 1 BeginTime; cat log
  a b echo
$ eventually 'sacct -nXD -j 1 | grep REQUEUED'; sacct -nXDP -j 1 -o state,exitcode | head -1; scrontab -r
  REQUEUED|3:0
