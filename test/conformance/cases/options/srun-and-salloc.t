# srun and salloc read and list their options by sbatch's rules.
$ v() { "$1" -v -A nope "${@:2}" true 2>&1 | grep -vE 'defined|-----|account|verbose '; }
$ v srun -I -K --compress --signal=B:USR1@60
  srun: compress            : lz4
  srun: immediate           : 1
  srun: kill-on-bad-exit    : 1
  srun: signal              : B:USR1
$ v salloc --bell --kill-command=9 -B 1:2
  salloc: Number of tasks implicitly set to 2
  salloc: bell                : bell-always
  salloc: extra-node-info     : 1:2
  salloc: kill-command        : KILL
$ srun --slurmd-debug=5 true
! srun: error: Use of --slurmd-debug is allowed only for root and SlurmUser(root)
? 255
