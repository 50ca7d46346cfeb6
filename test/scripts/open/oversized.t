# A request larger than the host runs, alone, and its variables follow what it asked for.
$ export SLOOP_CPUS=2 SLOOP_MEMORY=1000M
$ sbatch -Q --wrap 'gate small'; await 1 RUNNING
$ sbatch -Q -c 32 --mem=200G --wrap 'echo $SLURM_CPUS_ON_NODE $SLURM_MEM_PER_NODE; srun -n 4 -c 8 echo step; touch up; gate big'; reason 2 Resources
$ touch small; eventually '[ -e up ]'; sbatch -Q --wrap true; reason 3 Resources
$ touch big; settle; cat slurm-2.out
  sloop: asked for 200G of memory and is held to this host's 1000M.
  32 204800
  step
  step
  step
  step
$ sloop why 2 | grep asked
    - asked for 32 CPUs and runs on this host's 2
    - asked for 200G of memory and is held to this host's 1000M

# Nodes are made up as needed. The first has the host's name, and the tasks are spread evenly.
$ sbatch -Q -W -N 4 -n 10 --wrap 'echo $SLURM_TASKS_PER_NODE; scontrol show hostnames'; sed "s/^$(sinfo -h -o %N)/HOST/" slurm-4.out
  3(x2),2(x2)
  HOST
  HOST-2
  HOST-3
  HOST-4
$ sbatch -Q -W -n 6 --ntasks-per-node=2 --wrap 'echo $SLURM_NNODES $SLURM_TASKS_PER_NODE'; cat slurm-5.out
  3 2(x3)

# The components of a heterogeneous job share the host.
$ srun -c 2 echo first : -c 2 echo second 2>/dev/null | sort
  first
  second

# Without a GPU, a job that asks for some runs on the CPU, and is told so.
$ sbatch -Q -W -o gpu --gres=gpu:2 --wrap 'echo "[$SLURM_GPUS_ON_NODE]"'; cat gpu
  sloop: asked for 2 GPUs and runs on the CPU, as this host has none.
  [2]

# No --time is no limit, and no --mem is no charge: this job starts beside one that has all the memory.
$ sbatch -Q --mem=0 --wrap 'gate go'; eventually 'squeue -h -t R | grep .'
$ srun sh -c 'squeue -h -j $SLURM_JOB_ID -o "%l %m"'; touch go; settle
  UNLIMITED 0

$ SLOOP_STRICT=1 sbatch -c 3 --wrap true
! sbatch: error: SLOOP_STRICT forbids this adaptation: asked for 3 CPUs and runs on this host's 2
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
$ sbatch -N 5000 --wrap true
! sbatch: error: a job can have at most 4096 pretend nodes
! sbatch: error: Batch job submission failed: Node count specification invalid
? 1
