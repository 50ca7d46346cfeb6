# A backup is written over a spool that is in use. It has job 1 running, and 2 and 3 waiting.
$ export SLOOP_CPUS=2; run='echo $SLURM_JOB_ID >>ran; gate go$SLURM_JOB_ID'
$ sbatch -Q --wrap "$run"; sbatch -Q -d afterany:1 --wrap "$run"; sbatch -Q -H --wrap "$run"; eventually '[ -e ran ]'; cp -a $SLOOP_SPOOL backup
$ touch go1; eventually 'grep -q 2 ran'; sbatch -Q -H --wrap true; cp -a backup/data/. $SLOOP_SPOOL/data/
# Job 2's supervisor knows better than the backup, and no id is used again.
$ squeue -h -t all -S i -o '%i %T'; sloop resume; sbatch --parsable -H --wrap true
  1 NODE_FAIL
  2 RUNNING
  3 PENDING
  Jobs released: 0
  5
$ touch go2; await 2 COMPLETED; paste -s ran
  1	2
# The backup's socket, at which no one listens, keeps no command waiting.
$ cp -a backup/. $SLOOP_SPOOL/; squeue -h -j 3 -o %T; paste -s ran
  PENDING
  1	2
# A spool from before there were markers is known, and repaired, with a damaged format file.
$ sloop stop 2>/dev/null; rm $SLOOP_SPOOL/sloop-spool; : >$SLOOP_SPOOL/data/format; squeue 2>&1 | grep -c 'format is damaged'; sloop repair >/dev/null; squeue -h -j 3 -o %T
  1
  PENDING
