# An update brings only some of the figures that are shown up to date.
$ try() { id=$(sbatch --parsable -H $1 --wrap true); scontrol update job=$id $2; scontrol show job $id | grep -oE '(NumNodes|NumCPUs|NumTasks|ReqTRES|MinCPUsNode)=[^ ]*' | paste -sd' '; }
$ try '' NumCPUs=2; try '' MinCPUsNode=2; try '' CPUsPerTask=2; try '' NumTasks=3; try -n2 NumTasks=3; try -n2 'MinCPUsNode=2 NumNodes=2'
  NumNodes=1-1 NumCPUs=2 NumTasks=1 ReqTRES=cpu=2,mem=500M,node=1,billing=2 MinCPUsNode=1
  NumNodes=1-1 NumCPUs=2 NumTasks=1 ReqTRES=cpu=2,mem=500M,node=1,billing=2 MinCPUsNode=2
  NumNodes=1 NumCPUs=1 NumTasks=1 ReqTRES=cpu=1,mem=500M,node=1,billing=1 MinCPUsNode=1
  NumNodes=1-1 NumCPUs=3 NumTasks=3 ReqTRES=cpu=3,mem=500M,node=1,billing=3 MinCPUsNode=1
  NumNodes=1-3 NumCPUs=3 NumTasks=3 ReqTRES=cpu=3,mem=1000M,node=1,billing=3 MinCPUsNode=1
  NumNodes=2-2 NumCPUs=4 NumTasks=2 ReqTRES=cpu=4,mem=2000M,node=2,billing=4 MinCPUsNode=2
# A time limit is not added to once an array has several records.
$ sbatch -H -a 1-3 --wrap true; scontrol update job=7_2 TimeLimit=5; scontrol update job=7 TimeLimit+=5; squeue -h -r -j 7 -S i -o '%i %l'
  Submitted batch job 7
  7_2 5:00
  7_1 1:00:00
  7_3 1:00:00
! scontrol: error: TimeLimit increment/decrement not supported for job arrays
# A dependency may list an array's tasks.
$ id=$(sbatch --parsable -d 'afterok:7_[1-2]' --wrap true); squeue -h -j $id -o %E
  afterok:7_1(unfulfilled),afterok:7_2(unfulfilled)
