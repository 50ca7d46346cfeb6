# The nodes and CPUs that Slurm shows for a job that it has not tried to place.
$ size() { scontrol show job $(sbatch --parsable -H "$@" --wrap true) | grep -oE '(NumNodes|NumCPUs|MinCPUsNode)=[^ ]*' | paste -sd' '; }
$ size -n3 -c2; size -n4 -c2; size -N1 -n5; size -N1 -n4 -c2; size -n6 -w node2
  NumNodes=1-3 NumCPUs=6 MinCPUsNode=2
  NumNodes=2-4 NumCPUs=8 MinCPUsNode=2
  NumNodes=2-2 NumCPUs=5 MinCPUsNode=1
  NumNodes=1-1 NumCPUs=8 MinCPUsNode=2
  NumNodes=2-6 NumCPUs=6 MinCPUsNode=1
$ size -n6 --ntasks-per-node=4; size -n1 --ntasks-per-node=3; size -n4 --ntasks-per-node=4 -O; size -n6 --spread-job
  NumNodes=2-2 NumCPUs=6 MinCPUsNode=4
  NumNodes=1-1 NumCPUs=1 MinCPUsNode=1
  NumNodes=1-1 NumCPUs=1 MinCPUsNode=1
  NumNodes=2-4 NumCPUs=6 MinCPUsNode=1
