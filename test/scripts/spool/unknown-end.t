$ export SLOOP_CONF=$PWD/cluster.toml; printf '[cluster]\nmin_job_age = "1s"\n' >$SLOOP_CONF
$ sbatch -Q -H -a 1-3 -o /dev/null --wrap '[ $SLURM_ARRAY_TASK_ID != 2 ]'
$ for kind in afterok afterany; do sbatch -Q -H -J $kind -d $kind:1 --wrap true; done; scontrol release 1
$ eventually '[ $(squeue -h -t all | wc -l) = 2 ]'; sloop stop 2>/dev/null; sed -i '/"FAILED"/s/wrap/wrbp/' $SLOOP_SPOOL/data/history/0
# With the record of the task that failed unreadable, nobody can say that the array succeeded.
$ sbatch -d afterok:1 --wrap true
! sbatch: error: how job 1 ended is unknown, because history is damaged or lacks some of it
! sbatch: error: Batch job submission failed: Job dependency problem
? 1
$ scontrol release 2,3; eventually '[ -e slurm-3.out ]'; squeue -h -j 2 -o '%T %r'
  PENDING Dependency
# What can be read still counts.
$ sbatch -Q -W -d afterok:1_3 --wrap true
