# A step's constraint chooses among the job's nodes.
$ salloc -Q -p gpu -N2 -n2 --no-shell; step() { timeout 5 srun --jobid=1 "$@" printenv SLURMD_NODENAME | sort; }
$ step -C unknown
! srun: error: Unable to create step for job 1: Invalid feature specification
$ step -N1 -n1 -C a100_40; step -N1 -n1 -C a100_40; step -N1 -n1 -C 'amd&a100_40'
  gpu1
  gpu1
! srun: error: Unable to create step for job 1: Invalid feature specification
$ step -C 'intel|amd'
! srun: error: Unable to create step for job 1: Invalid feature specification

# A step cannot have more of the hardware than its job, or another cluster.
$ step --threads-per-core=2
! srun: error: Unable to create step for job 1: Cannot request more threads per core than the job allocation
$ step -M other
! srun: error: No cluster 'other' known by database.
! srun: error: 'other' can't be reached now, or it is an invalid entry for --cluster.  Use 'sacctmgr list clusters' to see available clusters.
! srun: fatal: Could not get cluster information

# Verbose binding names each task's GPUs.
$ scancel 1; srun -Q -p gpu -n2 -G4 -N1 -l --gpu-bind=verbose,per_task:2 true 2>&1 | sort
  0: gpu-bind: usable_gres=0x3; bit_alloc=0xF; local_inx=0; global_list=0,1; local_list=0,1
  1: gpu-bind: usable_gres=0xC; bit_alloc=0xF; local_inx=0; global_list=2,3; local_list=2,3
$ srun -Q -p gpu -n2 -G4 -N1 -l --gpu-bind=verbose,map_gpu:3,1 true 2>&1 | sort
  0: gpu-bind: usable_gres=0x8; bit_alloc=0xF; local_inx=0; global_list=3; local_list=3
  1: gpu-bind: usable_gres=0x2; bit_alloc=0xF; local_inx=0; global_list=1; local_list=1

# --bcast takes only an absolute path.
$ mkdir sub; salloc -Q bash -c 'srun --bcast=sub/ true; srun --bcast=$PWD/sub/ true; srun --bcast=$PWD/copy true'; ls . sub
  .:
  copy
  slurm_bcast_4.0_node1
  sub
  
  sub:
  slurm_bcast_4.1_node1

# A script with DOS line ends names an interpreter that ends so.
$ printf '#!/bin/bash\r\necho\r\n' >dos.sh; chmod +x dos.sh; srun -Q ./dos.sh 2>&1 | sort
  [YYYY-MM-DDThh:mm:ss.fff] error: execve(): bad interpreter(/bin/bash\r): No such file or directory
  srun: error: node1: task 0: Exited with exit code 2

$ salloc -Q sbcast --compress=zip dos.sh other
! sbcast: error: Compression type 'zip' unknown, disabling compression support.

# An output filter also holds for errors, unless they have their own.
$ sbatch -Q -n2 --wrap 'srun sh -c "echo out\$SLURM_PROCID; echo err\$SLURM_PROCID >&2; gate go"'; J=$(squeue -h -o %A -n wrap)
$ eventually "[ \$(wc -l <slurm-$J.out) = 4 ]"; sattach --output-filter=1 $J.0 </dev/null >seen 2>&1 &
$ eventually '[ $(wc -l <seen) -ge 2 ]'; touch go; wait $!; sort seen
  err1
  out1
