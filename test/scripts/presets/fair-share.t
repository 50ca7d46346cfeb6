# A partition's QOS bounds its jobs, and the emergency partition is closed.
$ sloop init fair-share >/dev/null; printf '[runner]\ngpus = "pretend"\n' >>$SLOOP_CONF
$ sbatch -p notebook -c 5 --wrap true
! sbatch: error: QOSMaxCpuPerUserLimit
! sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
? 1
$ sbatch -p emergency --wrap true
! sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified
? 1
# Three jobs share two GPUs.
$ for i in 1 2 3; do sbatch -Q -p gpu --gres=gpu:tesla:1 --wrap 'gate go'; done; squeue -h -o %T
  RUNNING
  RUNNING
  RUNNING
# Once admitted, an urgent job suspends the one in its way.
$ sacctmgr -i add user $USER account=urgent >/dev/null
$ wide=$(sbatch --parsable -p computation -N 20 --exclusive --wrap 'gate go'); await $wide RUNNING
$ srun -Q -p emergency -A urgent squeue -h -j $wide -o %T; await $wide RUNNING
  SUSPENDED
# The account that has used nothing goes ahead of the earlier job.
$ sbatch -Q -p computation --wrap true; sbatch -Q -p computation -A cosmology --wrap true
$ sprio -h -S -y -o %o
  cosmology
  theory
$ touch go; settle
