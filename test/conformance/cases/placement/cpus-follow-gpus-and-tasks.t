# How many CPUs a node gives where GPUs or --ntasks-per-node have a say.
$ where() { local id; id=$(sbatch --parsable -o got "$@" --wrap 'echo "$SLURM_JOB_PARTITION $SLURM_JOB_NODELIST cpus=$SLURM_JOB_CPUS_PER_NODE tasks=$SLURM_TASKS_PER_NODE"') && await $id COMPLETED && cat got && scontrol show job $id | grep -o 'AllocTRES=.*'; }
$ where -p gpu -n3 --gres=gpu:1 --cpus-per-gpu=2
  gpu gpu[1-2] cpus=2(x2) tasks=2,1
  AllocTRES=cpu=4,mem=2000M,node=2,billing=4,gres/gpu=2
$ where -p gpu -N1 -n3 --gres=gpu:1 --cpus-per-gpu=2
  gpu gpu1 cpus=3 tasks=3
  AllocTRES=cpu=3,mem=1500M,node=1,billing=3,gres/gpu=1
$ where -p gpu -n4 -G a100:1 --cpus-per-gpu=1
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
$ where -p gpu -N2 -G4 --cpus-per-gpu=2
  gpu gpu[1-2] cpus=6,4 tasks=6,4
  AllocTRES=cpu=10,mem=5000M,node=2,billing=10,gres/gpu=4
$ where -p gpu -N2 -n2 --gpus-per-task=1 --cpus-per-gpu=3
  gpu gpu[1-2] cpus=3(x2) tasks=1(x2)
  AllocTRES=cpu=6,mem=3000M,node=2,billing=6,gres/gpu=2
$ where -p gpu -n5 --gpus-per-task=1
  gpu gpu[1-2] cpus=4,1 tasks=4,1
  AllocTRES=cpu=5,mem=2500M,node=2,billing=5,gres/gpu=5
$ where -n2 --ntasks-per-node=4
  batch node1 cpus=4 tasks=2
  AllocTRES=cpu=4,mem=2000M,node=1,billing=4
$ where -n2 -O --mincpus=3
  batch node1 cpus=1 tasks=2
  AllocTRES=cpu=1,mem=500M,node=1,billing=1

# One task with several to a node is queued, and never starts.
$ id=$(sbatch --parsable -n1 --ntasks-per-node=2 --wrap true); reason $id Resources
$ sbatch --test-only -n1 --ntasks-per-node=2 --wrap true
! allocation failure: Requested node configuration is not available
? 1
