# Of a code and a signal, the step records the one that a shell would call worse.
$ srun -n 2 bash -c '[ $SLURM_PROCID = 0 ] && exit 3; kill -TERM $$' 2>/dev/null
? 143
$ settle; sacct -nP -j 1 -o JobID,State,ExitCode
  1|FAILED|0:15
  1.0|CANCELLED|0:15
# A step that is still running when the script ends gets TERM, and time to act on it.
$ sbatch -Q --wrap "srun bash -c 'trap \"touch tidied; exit\" TERM; touch up; while :; do sleep 0.1; done' & gate up"
$ settle; ls tidied; sacct -nP -X -j 2 -o State
  tidied
  COMPLETED
# KILL sent to a step as a signal is no cancellation.
$ sbatch -Q --wrap "srun sh -c 'touch up3; exec sleep 600'; echo status \$?"; eventually '[ -e up3 ]'; scancel -s KILL 3.0
$ settle; grep -v 'Force Terminated' slurm-3.out; sacct -nP -j 3.0 -o State,ExitCode
  srun: error: node1: task 0: Killed
  status 137
  CANCELLED|0:9
# scontrol notify writes into the job's log.
$ sbatch -Q --wrap 'touch up4; gate go'; eventually '[ -e up4 ]'; scontrol notify 4 save your work; eventually '[ -s slurm-4.out ]'; touch go; settle; cat slurm-4.out
  [YYYY-MM-DDThh:mm:ss.fff] error: save your work
