# A running job gives up nodes, and its later steps use those that are left. Slurm's accounting keeps a second row, which is left out.
$ cat >job <<'END'
> #!/bin/bash
> gate go; scontrol update job $SLURM_JOB_ID NumNodes=1; cat slurm_job_1_resize.sh; . ./slurm_job_1_resize.sh
> srun printenv SLURMD_NODENAME; gate end
> END
$ sbatch -Q -N2 -n8 job; await 1 RUNNING; sbatch -Q -n4 --wrap 'echo $SLURM_JOB_NODELIST'; reason 2 Resources
$ scontrol update job 1 NodeList=node2
! Invalid node name specified for job 1
? 1
$ touch go; await 2 COMPLETED; cat slurm-2.out
  node2
$ squeue -h -j 1 -o '%D %N %C'; scontrol show job 1 | grep -E 'TRES=|ResizeTime'
  1 node1 4
     ResizeTime=YYYY-MM-DDThh:mm:ss
     ReqTRES=cpu=4,mem=2000M,node=1,billing=4
     AllocTRES=cpu=4,mem=2000M,node=1,billing=4
$ scontrol update job 1 NumNodes=2
! Requested operation not supported on this system for job 1
? 1
$ touch end; settle; cat slurm-1.out; sacct -nXP -j 1 -o state,nodelist,alloccpus | grep -v RESIZING
  To reset Slurm environment variables, execute
    For bash or sh shells:  . ./slurm_job_1_resize.sh
    For csh shells:         source ./slurm_job_1_resize.csh
  export SLURM_NODELIST="node1"
  export SLURM_JOB_NODELIST="node1"
  export SLURM_NNODES=1
  export SLURM_JOB_NUM_NODES=1
  export SLURM_JOB_CPUS_PER_NODE="4"
  unset SLURM_NPROCS
  unset SLURM_NTASKS
  unset SLURM_TASKS_PER_NODE
  node1
  COMPLETED|node1|4
# The number of nodes cannot change where that of the tasks follows from it.
$ sbatch -Q -N2 --ntasks-per-node=2 --wrap 'gate never'; await 3 RUNNING; scontrol update job 3 NumNodes=1
! Job is no longer pending execution for job 3
? 1
$ scontrol update job 3 NodeList=node1; squeue -h -o %N
  node1
