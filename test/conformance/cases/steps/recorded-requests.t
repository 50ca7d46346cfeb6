$ printf '#!/bin/sh\n[ $SLURM_PROCID != 0 ] || scontrol show step $SLURM_JOB_ID.$SLURM_STEP_ID | grep -E "TRES|Tres" | xargs\n' >show; chmod +x show
# A step that says nothing of GRES shows its job's requests. One that does counts its CPUs too.
$ salloc -Q -p gpu -w gpu1 -n 2 -c 2 --gres=gpu:2 sh -c 'srun ./show; srun --gpus-per-task=1 ./show; srun -n 1 -O -G 1 --mem-per-gpu=100 ./show'
  TRES=cpu=4,gres/gpu=2,mem=2000M,node=1 TresPerNode=gres/gpu:2 TresPerTask=cpu=2
  TRES=cpu=4,gres/gpu=2,mem=2000M,node=1 TresBind=gres/gpu:per_task:1 TresPerStep=cpu:4 TresPerTask=gres/gpu=1,cpu=2,cpu:2
  TRES=cpu=4,gres/gpu=1,mem=100M,node=1 MemPerTres=gres/gpu:100 TresPerStep=cpu:1,gres/gpu:1 TresPerTask=cpu=2,cpu:2
$ salloc -Q -p gpu -w gpu1 -n 2 --gpus-per-task=1 srun --gres=none ./show
  TRES=cpu=2,mem=1000M,node=1 TresBind=gres/gpu:per_task:1 TresPerStep=cpu:2
$ srun -Q -p gpu -w gpu1 --exclusive -G 4 ./show
  TRES=cpu=8,gres/gpu=4,mem=4000M,node=1 TresPerStep=cpu:8,gres/gpu:4
# Tasks that fit the job's CPUs, but not node by node, share them.
$ settle; salloc -Q -N 2 -n 2 -c 3 srun -n 3 -c 2 ./show
  TRES=cpu=6,mem=3000M,node=2 TresPerTask=cpu=3
# The warning of large tasks comes ahead of a refusal of the options.
$ salloc -Q -c 1 srun -c 2 --mem=1 --mem-per-cpu=1 true
! srun: Job step's --cpus-per-task value exceeds that of job (2 > 1). Job step may never run.
! srun: fatal: --mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.
? 1
# A step that counts all of its job's CPUs runs on all of them.
$ salloc -Q -N 2 -n 2 -c 3 srun -n 3 -c 2 printenv SLURM_CPUS_ON_NODE
  3
  3
  3
# CPUs for the GPUs of each task are counted only once the tasks are laid out.
$ salloc -Q -p gpu -w gpu1 -n 2 --gpus-per-task=1 --cpus-per-gpu=2 srun -n 1 ./show
  TRES=cpu=2,gres/gpu=1,mem=2000M,node=1 CpusPerTres=gres/gpu:2 TresBind=gres/gpu:per_task:1 TresPerTask=gres/gpu=1
