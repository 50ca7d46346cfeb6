# job OPTION... <SCRIPT: runs a batch job to its end and shows its output.
$ job() { { echo '#!/bin/bash'; cat; } | sbatch -Q -J job -o out "$@" && settle && cat out; }
$ cat >where <<'END'
> #!/bin/bash
> echo "srun $*: $(srun -Q "$@" bash -c 'echo $SLURM_PROCID:$SLURMD_NODENAME:$SLURM_CPUS_ON_NODE' 2>&1 | sort -n | paste -sd' ')"
> END
$ chmod +x where
# A step takes as many nodes as it may, unless it is packed.
$ job -N 2 -n 8 <<<'./where -n 2 -N 1-2; ./where -n 3 -m block,pack; ./where -n 5 -m block,pack; ./where -n 6 -m plane=2; ./where -n 11 -O'
  srun -n 2 -N 1-2: 0:node1:4 1:node2:4
  srun -n 3 -m block,pack: 0:node1:4 1:node1:4 2:node1:4
  srun -n 5 -m block,pack: 0:node1:4 1:node1:4 2:node1:4 3:node1:4 4:node2:4
  srun -n 6 -m plane=2: 0:node1:4 1:node1:4 2:node2:4 3:node2:4 4:node1:4 5:node1:4
  srun -n 11 -O: 0:node1:4 1:node1:4 2:node1:4 3:node1:4 4:node1:4 5:node1:4 6:node2:4 7:node2:4 8:node2:4 9:node2:4 10:node2:4
# Steps take turns at the nodes that are large enough.
$ job -n 6 <<<'./where -N 1 -n 2; ./where -N 1 -n 2; ./where -N 1 -n 3; ./where -N 1 -n 3; ./where -N 1 -n 1; ./where -N 1 -n 3 -w node2'
  srun -N 1 -n 2: 0:node1:4 1:node1:4
  srun -N 1 -n 2: 0:node2:2 1:node2:2
  srun -N 1 -n 3: 0:node1:4 1:node1:4 2:node1:4
  srun -N 1 -n 3: 0:node1:4 1:node1:4 2:node1:4
  srun -N 1 -n 1: 0:node2:2
  srun -N 1 -n 3 -w node2: srun: error: Unable to create step for job 2: Requested node configuration is not available
# Given only the size of a task, a step fills its nodes.
$ job -N 2 --exclusive <<<'./where; ./where -c 2; ./where -c 3; ./where -N 1 -c 2; ./where -N 1 -n 1 -c 2 -O'
  srun : 0:node1:4 1:node2:4
  srun -c 2: 0:node1:4 1:node1:4 2:node2:4 3:node2:4
  srun -c 3: 0:node1:3 1:node2:3
  srun -N 1 -c 2: 0:node1:4 1:node1:4
  srun -N 1 -n 1 -c 2 -O: 0:node2:4
# GPUs that are counted over the whole step are taken from the first nodes, leaving one for each other.
$ job -p gpu -N 2 -n 4 -G 5 <<'END'
> for count in 1 2 4; do srun -l -n 2 -G $count bash -c 'echo ${CUDA_VISIBLE_DEVICES-none}' | sort | paste -sd' '; done
> srun -N 1 -n 1 true
> END
  0: 0 1: none
  0: 0 1: 0
  0: 0,1,2 1: 0
  srun: error: Unable to create step for job 4: Invalid generic resource (gres) specification
# The GPUs that --exclusive brings are not a step's unless it asks.
$ job -p gpu -w gpu1 --exclusive <<<'for ask in "" -G1; do srun $ask bash -c "echo \${CUDA_VISIBLE_DEVICES-none}"; done'
  none
  0
# On nodes of unequal size, planes of one and a count for each node give way differently.
$ job -N 2 -n 4 <<<'./where -m plane=1; ./where -m plane=2; ./where --ntasks-per-node=2; ./where -n 4 --ntasks-per-node=2 --exact'
  srun -m plane=1: 0:node1:3 1:node2:1 2:node1:3 3:node2:1
  srun -m plane=2: 0:node1:3 1:node1:3 2:node2:1 3:node1:3
  srun --ntasks-per-node=2: 0:node1:3 1:node1:3 2:node1:3 3:node2:1
  srun -n 4 --ntasks-per-node=2 --exact: 0:node1:3 1:node1:3 2:node1:3 3:node2:1
