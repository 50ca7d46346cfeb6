# sloop why names the options that Slurm accepts together and cannot meet.
$ printf '[[nodes]]\nnames = "gpu[1-2]"\ncpus = 4\nmemory = "8G"\ngres = ["gpu:4"]\n' >$SLOOP_CONF
$ sbatch -Q -N1 --gpus=5 --wrap true; sbatch -Q -O -c2 -n2 --wrap true; sloop why 1 2
  Job 1 (wrap) will never start: Slurm cannot place 1 CPU and 5 GPUs on as few nodes as --nodes and --ntasks allow.
  
  Job 2 (wrap) will never start: Slurm cannot place --overcommit with --cpus-per-task=2 and several tasks on a node.
