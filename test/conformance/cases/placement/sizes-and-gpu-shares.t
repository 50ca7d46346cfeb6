# A list of sizes allows only those, and a range is charged the CPUs of one task.
$ try() { local id; id=$(sbatch --parsable "$@" --wrap 'echo $SLURM_JOB_NODELIST $SLURM_JOB_CPUS_PER_NODE' -o out) && await $id COMPLETED && cat out &&
>   scontrol show job $id | grep -oE 'ReqTRES=[^ ]*'; }
$ try -N1,2; try -N1,3; try -N2,4
  node[1-2] 1(x2)
  ReqTRES=cpu=1,mem=500M,node=1,billing=1
  node1 1
  ReqTRES=cpu=1,mem=500M,node=1,billing=1
  node[1-2] 1(x2)
  ReqTRES=cpu=1,mem=500M,node=2,billing=1
$ try -N1,3 -n5
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
$ try -N1-2 -c2 --ntasks-per-node=2; try -p gpu -N1-2 -c2 --ntasks-per-node=2 --gres=gpu:1; try -p gpu -G2 --gres=gpu:1
  node[1-2] 4(x2)
  ReqTRES=cpu=2,mem=1000M,node=1,billing=2
  gpu[1-2] 4(x2)
  ReqTRES=cpu=4,mem=2000M,node=1,billing=4,gres/gpu=1
  gpu[1-2] 1(x2)
  ReqTRES=cpu=1,mem=500M,node=2,billing=1,gres/gpu=2

# Tasks are tied to GPUs that divide them.
$ sbatch -Q -p gpu -w gpu1 -t 10 --wrap 'gate go'; await 8 RUNNING
$ try -p gpu -N2 -n8 --gpus=2; try -p gpu -n10 --gpus=2; try -p gpu -N2 -n6 --gpus=4
  gpu[1-2] 4(x2)
  ReqTRES=cpu=8,mem=4000M,node=2,billing=8,gres/gpu=2
  gpu[1-2] 5(x2)
  ReqTRES=cpu=10,mem=5000M,node=1,billing=10,gres/gpu=2
  gpu[1-2] 5,1
  ReqTRES=cpu=6,mem=3000M,node=2,billing=6,gres/gpu=4

# A job with GPUs and --cpus-per-task is not overcommitted, and --exclusive=topo takes no whole node.
$ try -p gpu -O -n3 --gres=gpu:1; try -p gpu -O -n3 -c2 --gres=gpu:1; try --exclusive=topo
  gpu1 1
  ReqTRES=cpu=1,mem=500M,node=1,billing=1,gres/gpu=1
  gpu1 6
  ReqTRES=cpu=6,mem=3000M,node=1,billing=6,gres/gpu=1
  node1 1
  ReqTRES=cpu=1,mem=500M,node=1,billing=1

# No node is given CPUs for the GPUs that the others must have.
$ touch go; await 8 COMPLETED; try -p gpu -N2 --gpus=2 --cpus-per-gpu=4
  gpu[1-2] 4(x2)
  ReqTRES=cpu=8,mem=4000M,node=2,billing=8,gres/gpu=2
$ try -p debug -N2-3 -c8
! sbatch: error: Batch job submission failed: Node count specification invalid
? 1
