# Any account is taken, arguments reach the script, and a job may span every node.
$ sloop init fifo >/dev/null; sinfo -h -o '%P %D %c %G'
  nodes* 20 16 (null)
  gpus 1 16 gpu:titanv:4
$ printf '#!/bin/bash\n#SBATCH -A anything\n#SBATCH -N 20 -n 320\nsrun -N 1 -n 1 echo $1 $2 $SLURM_JOB_NODELIST\n' >job.sh
$ sbatch -Q -W -o out job.sh two words; cat out
  two words borg-node[01-20]
$ srun -p gpus --gres=gpu:2 -c 4 --mem=64G sh -c 'echo $SLURMD_NODENAME $SLURM_GPUS_ON_NODE'
  borg-gpu 2
# Nothing overtakes, though nodes are idle.
$ sbatch -Q -t 10 --wrap 'gate go'; sbatch -Q -N 20 --exclusive -t 10 --wrap true; sbatch -Q -t 1 --wrap true
$ squeue -h -S i -o '%i %T %r'
  3 RUNNING None
  4 PENDING Resources
  5 PENDING Priority
$ scancel -t PENDING; touch go; settle
