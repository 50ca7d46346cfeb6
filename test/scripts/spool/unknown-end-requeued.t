# An array's first task is in history, and damaged there. Its second succeeds, so how the array ended is unknown.
$ printf '[cluster]\nmin_job_age = "1s"\n' >$SLOOP_CONF
$ sbatch -Q -a 1-2%1 --wrap '[ $SLURM_ARRAY_TASK_ID = 1 ] || { gate go; [ ! -e again ]; }'; id=$(sbatch --parsable -d afternotok:1 --wrap true)
$ eventually 'grep -qs COMPLETED $SLOOP_SPOOL/data/history/0'; sed -i s/1s/300s/ $SLOOP_CONF; sinfo >/dev/null; sloop stop 2>/dev/null
$ sed -i 's/wrap/wrbp/' $SLOOP_SPOOL/data/history/0; touch go; eventually '[ "$(squeue -h -t all -j 1 -o %T)" = COMPLETED ]'; squeue -h -j $id -o '%T %r'
  PENDING Dependency
# Once that task has run again and failed, it is known.
$ touch again; scontrol requeue 1_2; await $id COMPLETED
