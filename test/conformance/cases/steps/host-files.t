$ printf 'node2\nnode1\nnode2\n' >hosts
$ where() { srun -l "$@" printenv SLURMD_NODENAME | sort | paste -sd' '; }; export -f where
# A file must have a node for each task, and the rest of it is passed over.
$ SLURM_HOSTFILE=hosts where -n 2; SLURM_HOSTFILE=hosts where -n 4; where -n 2 -w ./hosts -m arbitrary
  0: node2 1: node1
  
  0: node2 1: node1
! srun: error: Too few NodeNames in Slurm Hostfile
! srun: error: Failure getting NodeNames from hostfile
$ salloc -Q -N 2 -n 6 bash -c 'SLURM_HOSTFILE=hosts where; SLURM_HOSTFILE=hosts where -n 3; where -w ./hosts -m arbitrary'
  
  0: node2 1: node1 2: node2
  0: node2 1: node1 2: node2
! srun: error: Too few NodeNames in Slurm Hostfile
! srun: error: Failure getting NodeNames from hostfile
# A list must have exactly one.
$ salloc -Q -N 2 -n 6 bash -c 'where -m arbitrary; where -m arbitrary -n 3 -w node2,node1'
  
  
! srun: error: invalid number of tasks (-n 0)
! srun: error: You asked for 3 tasks but hostlist specified 2 nodes
# From outside, a step counts its nodes from the list.
$ settle; salloc -Q --no-shell -N 2 -n 4; job=$(squeue -h -o %i)
$ where --jobid=$job -n 1 -w node1,node2; where --jobid=$job -n 3 -m block,pack
  0: node1
  0: node1 1: node1 2: node2
! srun: warning: can't run 1 processes on 2 nodes, setting nnodes to 1
# Some options need a job.
$ srun -r 1 true; srun --het-group=0 true; srun --jobid=$job --het-group=0 true
! srun: fatal: --relative option invalid for job allocation request
! srun: error: --het-group expected to be used within an HetJob allocation
! srun: error: No directives to start application on any available hetjob components
? 1
# Each node, and each task on it, says that it has no directory.
$ srun --jobid=$job -n 3 -l -D /nonexistent true 2>&1 | cut -d' ' -f1 | sort | uniq -c
        3 0:
        2 2:
