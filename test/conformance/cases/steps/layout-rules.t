$ where() { srun -l "$@" printenv SLURMD_NODENAME | sort | cut -d' ' -f2 | paste -sd' '; }; export -f where
# Nodes take turns. A step on all of them, or on named ones, leaves the turn where it was.
$ salloc -Q -N 2 -n 8 bash -c 'where -N 1 -n 1; where -n 2; where -N 1 -n 1 -x node1; where -N 1 -n 1; where -N 1 -n 1'
  node1
  node1 node2
  node2
  node2
  node1
# A range of nodes takes the most, unless some are named.
$ salloc -Q -N 2 -n 8 bash -c 'where -N 1-2 -n 2; where -N 1-2 -n 4 -w node2; where -N 1-2 -n 5 -w node2'
  node1 node2
  node2 node2 node2 node2
  node1 node1 node1 node2 node2
# Packing fills nodes of one size one by one, but takes all of unequal ones.
$ salloc -Q -N 2 -n 8 bash -c 'where -n 3 -m block,Pack; where -n 6 -m block,Pack --ntasks-per-node=3'
  node1 node1 node1
  node1 node1 node1 node1 node2 node2
! srun: warning: can't honor --ntasks-per-node set to 3 which doesn't match the requested tasks 6 and -mpack, which forces min number of nodes to 1
$ salloc -Q -N 2 -n 5 bash -c 'where -n 2 -m block,Pack'
  node1 node2
# Tasks for each node that cannot be honoured are not passed on.
$ salloc -Q -N 2 -n 4 srun --ntasks-per-node=1 sh -c 'echo "[$SLURM_NTASKS_PER_NODE]"'
  []
  []
  []
  []
! srun: warning: can't honor --ntasks-per-node set to 1 which doesn't match the requested tasks 4 with the maximum number of requested nodes 2. Ignoring --ntasks-per-node.
# The layout has a name, which is chosen by the step's size unless it asks for --mem=0.
$ salloc -Q -N 2 -n 4 bash -c 'for o in "-n 2" "-n 2 -N 1-2" "-n 2 --mem=0" "-m block:cyclic" "-m cyclic:block" "-m cyclic:fcyclic" "-m block:block:cyclic" "-m cyclic:fcyclic:block" "-m block,NoPack"; do srun $o sh -c "echo [\$SLURM_DISTRIBUTION]" | uniq; done'
  [cyclic]
  [block]
  []
  [block:cyclic]
  [cyclic:block]
  [cyclic:fcyclic]
  [block:block:cyclic]
  [cyclic:fcyclic:block]
  [block,nopack]
$ settle; sacct -nP -j 6 -o Layout | paste -sd' '
   Cyclic Block Block BCyclic CBlock CFCyclic BBlockCyclic CFCyclicBlock Block,NoPack
# A step that asks for no memory has all of its job's. One that overcommits is accounted what -c says.
$ salloc -Q -n 3 bash -c 'srun -n 1 -c 1 true; srun -n 5 -O --exact true; srun -n 5 -c 2 -O --exact true; srun -n 1 -c 1 -O true'
$ settle; sacct -nP -j 7 -o JobID,AllocCPUS,NTasks; sacct -nP -j 7.0 -o AllocTRES
  7|3|
  7.0|1|1
  7.1|0|5
  7.2|10|5
  7.3|3|1
  cpu=1,mem=1500M,node=1
# CPUs for each GPU are never fewer than the tasks, and with no GPUs asked for take all that there are.
$ salloc -Q -p gpu -w gpu1 -n 6 --gres=gpu:2 bash -c 'for o in "-n 3 -G 1 --cpus-per-gpu=2 --whole" "-n 1 --gres=none --cpus-per-gpu=2"; do srun $o sh -c "echo \$SLURM_CPUS_ON_NODE \$SLURM_STEP_GPUS" | uniq; done'
  3 0
  4 0,1
! srun: Ignoring --whole since --cpus-per-gpu used
# Each task hears of its own binding.
$ salloc -Q -p gpu -w gpu1 -n 3 --gres=gpu:2 srun -l --gpu-bind=single:1 printenv CUDA_VISIBLE_DEVICES 2>&1 | sort
  0: 0
  1: 1
  2: 0
  2: [YYYY-MM-DDThh:mm:ss.fff] error: _get_single_usable_gres Can't find free slot for local_proc_id = 2, continue using block distribution
$ for o in --hint=memory_bound --ntasks-per-core=1 --ntasks-per-socket=1; do srun $o printenv SLURM_CPU_BIND; done
  quiet,cores
  quiet,cores
  quiet,sockets
