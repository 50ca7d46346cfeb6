# GPUs in all and GPUs for each node fix the nodes, and with them the tasks.
$ sbatch -Q --wait -o got -p gpu --ntasks-per-node=2 -G2 --gres=gpu:1 --wrap 'echo $SLURM_NNODES $SLURM_NTASKS'; cat got
  2 4
