# A job's variable that names too many nodes is overruled.
$ salloc -Q -n 2 env SLURM_JOB_NUM_NODES=2 srun printenv SLURMD_NODENAME
  node1
  node1
! srun: error: SLURM_JOB_NUM_NODES environment variable conflicts with allocated node count (2 != 1).
# Tasks that only other options imply are the job's, and not the step's.
$ srun -N 1 -B 1:2 printenv SLURM_NTASKS; srun -p gpu -G 3 --gpus-per-task=1 printenv SLURM_NTASKS
  1
  1
# Each script beside a step is told what it is.
$ printf '#!/bin/sh\necho $SLURM_SCRIPT_CONTEXT "[$SLURM_PROCID]" >>contexts\n' >tell; chmod +x tell
$ srun --prolog=$PWD/tell --task-prolog=$PWD/tell --task-epilog=$PWD/tell --epilog=$PWD/tell true; cat contexts
  prolog_srun []
  prolog_task [0]
  epilog_task [0]
  epilog_srun []
# The parts of a step take turns like other steps, and name their nodes in order.
$ salloc -Q -N 2 -n 8 sh -c 'srun -N 1 -n 1 true; srun -l -n 1 printenv SLURMD_NODENAME : -n 1 true; srun -n 1 -w node2 printenv SLURM_STEP_NODELIST : -n 1 true'
  0: node2
  node[1-2]
$ srun -Q -c 2 -w node2 printenv SLURM_JOB_NODELIST SLURM_JOB_CPUS_PER_NODE : -p gpu -w gpu1 true
  gpu1,node2
  1,2
$ salloc -Q srun --external-launcher printenv SLURM_MEM_BIND
  quiet,none
