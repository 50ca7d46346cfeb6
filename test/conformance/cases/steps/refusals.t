# Slurm refuses some steps that can never fit their job, and takes others to be merely waiting.
$ try() { srun -I "$@" true 2>&1 | grep -v "never run" | sed 's/.*: //'; }; export -f try
$ salloc -Q -N 2 -n 4 --ntasks-per-node=2 --mem=1G bash -c 'try --mem=3G; try -n 2 -c 3; try -n 2 --mem-per-cpu=2G; try -n 4 --mem-per-cpu=700'
  Memory required by task is not available
  Requested nodes are busy
  Requested nodes are busy
  More processors requested than permitted
$ salloc -Q -N 2 -n 5 bash -c 'try --mem=3G; try -N 1 -n 1 -w node2 --mem=1G; try -N 1 -n 5; try -N 1-2 -n 6'
  Requested nodes are busy
  Requested nodes are busy
  More processors requested than permitted
  More processors requested than permitted
$ salloc -Q -n 2 bash -c 'try -N 1-2 -n 3; try -w node1,node2; try --mem-per-gpu=100'
  More processors requested than permitted
  Requested node configuration is not available
  Invalid generic resource (gres) specification
# A step that fails once it has its nodes has spent its number.
$ salloc -Q -p gpu -N 2 -n 6 --ntasks-per-node=3 --gres=gpu:2 bash -c 'try -O --gpus-per-task=1; try -N 1 -n 4 -G 1 --cpus-per-gpu=2; srun -N 1 -n 1 printenv SLURM_STEP_ID'
  Insufficient GRES available in allocation
  can't honor --ntasks-per-node set to 3 which doesn't match the requested tasks 4 with the maximum number of requested nodes 1. Ignoring --ntasks-per-node.
  More processors requested than permitted
  2
# The job's --gpus still counts beside the step's own options.
$ salloc -Q -p gpu -N 2 -n 2 -G 6 bash -c 'try -N 1 -n 1 --gres=gpu:1; try --gres=gpu:a100:1; try -N 1 -n 1 -x gpu1; srun --gres=gpu:0 printenv SLURM_GPUS_ON_NODE | sort'
  Invalid generic resource (gres) specification
  Invalid GRES specification (with and without type identification)
  Requested nodes are busy
  2
  4
$ salloc -Q -p gpu -w gpu1 -n 4 --gres=gpu:2 bash -c 'try -n 3 --ntasks-per-gpu=2'
  Invalid generic resource (gres) specification
$ salloc -Q -p gpu -w gpu1 -c 1 --gres=gpu:2 srun --ntasks-per-gpu=1 true
! srun: error: _handle_ntasks_per_tres_step: ntasks_per_tres was specified, but there was either no task count or no GPU specification to go along with it, or both were already specified.
! srun: error: Unspecified error
? 1
