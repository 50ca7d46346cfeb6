# A job that may have only one node takes the first that will do. Any other takes the tightest.
$ where() { local id; id=$(sbatch --parsable -p gpu -t 5 -o got "$@" --wrap 'echo $SLURM_JOB_NODELIST') && await $id COMPLETED && cat got; }
$ sbatch -Q -p gpu -t 5 -w gpu2 --wrap 'gate go'; await 1 RUNNING
$ where -N1; where -n1; where -N1 -n2 --gres=gpu:1
  gpu1
  gpu1
  gpu1
$ where; where -n2; where --gres=gpu:1
  gpu2
  gpu2
  gpu2
# With generic resources and a number of tasks, all nodes look alike.
$ where -n2 --gres=gpu:1; where -n2 -c2 -G1
  gpu1
  gpu1
$ touch go; settle
$ where -n2 --gpus-per-task=1
  gpu1
