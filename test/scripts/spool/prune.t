$ printf '[cluster]\nmin_job_age = "1s"\n' >$SLOOP_CONF
$ sbatch -Q -W -a 1-2 --wrap true; sbatch -Q -W --wrap true; eventually '[ -z "$(squeue -h -t all)" ]'
$ sloop prune --older-than 1h; sloop prune --older-than 1s --dry-run; sacct -nX | wc -l
  Deleted 0 jobs from history.
  Would delete 3 jobs from history.
  3
$ sloop prune --older-than=1s; sacct -nX | wc -l; ls $SLOOP_SPOOL/data/history; sloop stop; sbatch --parsable -W --wrap true
  Deleted 3 jobs from history.
  0
  4
# A bare number could be minutes or days.
$ sloop prune --older-than 90
! sloop prune: error: "90" is not an age: give a whole number above 0 and one of s, m, h, d and w, as in 90d
? 2
