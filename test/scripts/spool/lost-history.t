$ printf '[cluster]\nmin_job_age = "1s"\n' >$SLOOP_CONF; archived() { eventually '[ -z "$(squeue -h -t all)" ]'; }
$ sbatch -Q -a 0-1 --wrap false; archived; rm -r $SLOOP_SPOOL/data/history
# What is gone is missed, and no dependency on it counts as met, even after more has been stored.
$ sacct 2>&1 | grep -c 'history/0 is damaged'; sbatch -Q -W --wrap true; archived; sacct 2>&1 | grep -c 'history/0 is damaged'
  1
  1
$ corr() { sbatch -a 0-1 -d aftercorr:1 --wrap true 2>&1 | head -1; }; corr
  sbatch: error: how job 1 ended is unknown, because history is damaged or lacks some of it
$ sloop repair >/dev/null; sacct -nXP -o JobID; corr
  3
  sbatch: error: how job 1 ended is unknown, because history is damaged or lacks some of it
$ sbatch -Q -W --wrap true; archived; rm $SLOOP_SPOOL/data/history/0; sloop repair | sed -n 2p; sacct -nX
    line 1 of history/0, and any that followed it
