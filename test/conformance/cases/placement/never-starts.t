# Slurm queues some requests that it can never place. They hold up no other job for long.
$ sbatch -p gpu -N1 --gpus=5 --wrap true; reason 1 Resources
  Submitted batch job 1
$ sbatch -O -c2 -n2 --wrap true; reason 2 Resources
  Submitted batch job 2
$ srun -Q -p gpu --gpus=1 true; srun -Q true; squeue -S i -o '%i %T %r'
  JOBID STATE REASON
  1 PENDING Resources
  2 PENDING Resources
$ scancel 1 2; sbatch -p gpu --gpus=7 --wrap true
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
$ sbatch -c3 --ntasks-per-socket=2 --wrap true
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
$ sbatch -p gpu -n1 --gpus=1 --mincpus=2 --wrap true
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
$ sbatch -p gpu -n1 --ntasks-per-node=2 --gpus-per-task=1 --wrap true
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1

# A job that is one too many for its QOS is not tried on the nodes at all.
$ sbatch -q short -t 5 --wrap 'gate go'; await 9 RUNNING
  Submitted batch job 9
$ sbatch -q short -t 5 -c 8 --wrap true; reason 10 QOSMaxJobsPerUserLimit
  Submitted batch job 10

# Too few tasks for a core or a socket are refused only with GPUs, and overcommitting lets a lone task start.
$ sbatch -p gpu -n1 --gres=gpu:1 --ntasks-per-core=2 --wrap true; sbatch -p gpu -n1 --gres=gpu:1 --ntasks-per-socket=2 --wrap true
! sbatch: error: Batch job submission failed: Requested node configuration is not available
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
$ id=$(sbatch --parsable -O -n1 --ntasks-per-node=2 --wrap true 2>/dev/null); await $id COMPLETED
$ sbatch -p gpu -n1 --ntasks-per-node=2 --gpus=2 --wrap true
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
