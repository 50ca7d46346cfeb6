# What sbatch makes of options that bear on each other, before the controller sees them.
$ try() { local id; id=$(sbatch --parsable -H "$@" --wrap true) && scontrol show job $id | grep -oE "(^| )($fields)=[^ ]*" | tr -d ' ' | paste -sd' '; }

# The range of nodes that a waiting job shows.
$ fields='NumNodes|NumCPUs|NumTasks'
$ try; try -c2; try -n8; try -N1 -n6; try -N1-2 -n1; try -n6 --ntasks-per-node=4; try -N1 -n4 -c2
  NumNodes=1-1 NumCPUs=1 NumTasks=1
  NumNodes=1 NumCPUs=2 NumTasks=1
  NumNodes=2-8 NumCPUs=8 NumTasks=8
  NumNodes=2-2 NumCPUs=6 NumTasks=6
  NumNodes=1-1 NumCPUs=1 NumTasks=1
  NumNodes=2-2 NumCPUs=6 NumTasks=6
  NumNodes=1-1 NumCPUs=8 NumTasks=4
$ try -B 1:2:1; try -N2 --cores-per-socket=2; try -p gpu -N1 --ntasks-per-gpu=2
  NumNodes=1-2 NumCPUs=2 NumTasks=2
  NumNodes=2-2 NumCPUs=4 NumTasks=4
  NumNodes=1-1 NumCPUs=2 NumTasks=2

# A list of nodes is sorted, and may be longer than the job.
$ fields='ReqNodeList|NumNodes'
$ try -w node2,node1,node2; try -N1 -w 'node[1-2]'; try -n1 -w 'node[1-2]'
  ReqNodeList=node[1-2] NumNodes=2-2
  ReqNodeList=node[1-2] NumNodes=1-1
  ReqNodeList=node[1-2] NumNodes=1-1
! sbatch: warning: can't run 1 processes on 2 nodes, setting nnodes to 1

# Values that are shown back as typed, or as something else.
$ fields='Licenses|Switches|MinMemoryNode|MinMemoryCPU|TresPerTask'
$ try -L matlab; try -L matlab:1; try --switches=1; try --switches=2@1:00; try --mem-per-cpu=0; try -p gpu -n1 -c1 --gpus-per-task=0
  MinMemoryCPU=500M Licenses=matlab
  MinMemoryCPU=500M Licenses=matlab:1
  MinMemoryCPU=500M Licenses=(null) Switches=1@00:05:00
  MinMemoryCPU=500M Licenses=(null) Switches=2@00:01:00
  MinMemoryNode=0 Licenses=(null)
  MinMemoryCPU=500M Licenses=(null) TresPerTask=cpu=1
$ fields='WorkDir|StdOut'
$ try -D sub/ -o out; try -D sub/
  WorkDir=<dir>/sub/ StdOut=<dir>/sub//out
  WorkDir=<dir>/sub/ StdOut=<dir>/sub/slurm-21.out
$ fields='ArrayTaskId'
$ try -a 1-5%2,7; try -a '[1,3]'; try -a 1-3%-1
  ArrayTaskId=1-5,7%2
  ArrayTaskId=1,3
  ArrayTaskId=1-3

# Several partitions.
$ fields='Partition|TimeLimit'
$ try -p debug,gpu; try -p batch,debug -t 5
  TimeLimit=UNLIMITED Partition=debug,gpu
  TimeLimit=00:05:00 Partition=batch,debug
$ try -p batch,debug
! sbatch: error: Batch job submission failed: Requested partition configuration not available now
? 1

# Empty names, and names that are too long.
$ try -A ''
! sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified
? 1
$ try -q ''
! sbatch: error: Batch job submission failed: Invalid qos specification
? 1
$ try -J "$(printf %01025d 0)"
! sbatch: error: Batch job submission failed: Pathname of a file, directory or other parameter too long
? 1
