# job OPTION... <SCRIPT: runs a batch job to its end and shows its output.
$ job() { { echo '#!/bin/bash'; cat; } | sbatch -Q -J job -o out "$@" && settle && cat out; }
# Some of a step's options are at odds with the variables that it inherits.
$ job -p gpu -w gpu1 --gpus-per-node=2 <<<'srun --gres=gpu:1 true; srun -G 1 printenv SLURM_STEP_GPUS'
  srun: fatal: --gpus-per-node and --gres=gpu are mutually exclusive.
  0
$ job -p gpu -w gpu1 -n 2 --gpus-per-task=1 <<<'srun --ntasks-per-gpu=1 true'
  srun: fatal: SLURM_TRES_PER_TASK is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU
# A range of nodes takes as many as it can.
$ job -N 2 -n 4 <<<'srun -N 1-2 --ntasks-per-node=1 printenv SLURMD_NODENAME | sort'
  node1
  node2
