# The keys of an update are made in Slurm's order, and those ahead of a refused one stay.
$ try() { id=$(sbatch --parsable -H $1 --wrap true); scontrol update job=$id "${@:2}"; squeue -h -j $id -o '%j %a %q %P %l %k %f %x %y'; }
$ try '' Name=new Account=chem Comment=text TimeLimit=20 Features=nothing
  wrap chem normal batch 20:00 text (null)  0
! Invalid feature specification for job 1
$ try '' Name=new Comment=text TimeMin=500
  wrap physics normal batch 1:00:00 text (null)  0
! Invalid time-min specification (exceeds job's time or other limits) for job 2
$ try '' Account=chem ExcNodeList=node2 Licenses=nothing
  wrap physics normal batch 1:00:00 (null) (null) node2 0
! Invalid license specification for job 3
$ try '' Name=new Nice=5 QOS=high Dependency=never
  new physics high batch 1:00:00 (null) (null)  5
! Job dependency problem for job 4
$ try '' QOS=nothing Account=nothing Partition=nothing
  wrap physics normal batch 1:00:00 (null) (null)  0
! Invalid partition name specified for job 5
$ try '-t 5 --time-min=3' TimeLimit=2
  wrap physics normal batch 5:00 (null) (null)  0
! Invalid time-min specification (exceeds job's time or other limits) for job 6
# A move is held to the new partition's limits, with the time and the nodes that come with it.
$ try '-t 5 -n2' Partition=debug; try '-t 5 -n2' Partition=debug NumNodes=1
  wrap physics normal batch 5:00 (null) (null)  0
  wrap physics normal debug 5:00 (null) (null)  0
! Node count specification invalid for job 7
$ try '' Partition=debug TimeLimit=50; try '-t 5 -w node1' Partition=gpu
  wrap physics normal batch 1:00:00 (null) (null)  0
  wrap physics normal batch 5:00 (null) (null)  0
! Requested time limit is invalid (missing or exceeds some limit) for job 9
! Requested nodes not in this partition for job 10
# A job without a limit of its own takes that of its new partition or QOS.
$ try '-p debug' Partition=batch; try '-p debug' QOS=short; try '-p gpu' TimeLimit+=5
  wrap physics normal batch 2-00:00:00 (null) (null)  0
  wrap physics short debug 10:00 (null) (null)  0
  wrap physics normal gpu UNLIMITED (null) (null)  0
! scontrol: error: Cannot increment/decrement TimeLimit when set to UNLIMITED.
# A request that fits no node is taken, and waits.
$ size() { id=$(sbatch --parsable -H $1 --wrap true); scontrol update job=$id "${@:2}"; scontrol show job $id | grep -oE '(NumNodes|NumCPUs|NumTasks|ReqNodeList|TresPer[A-Za-z]*)=[^ ]*' | paste -sd' '; }
$ size '' NumNodes=3; scontrol release $id; reason $id PartitionNodeLimit
  ReqNodeList=(null) NumNodes=3-3 NumCPUs=3 NumTasks=3
$ size '' ReqNodeList=gpu1; size '' NumTasks=20; size -N2 NumCPUs=2-6
  ReqNodeList=gpu1 NumNodes=1-1 NumCPUs=1 NumTasks=1
  ReqNodeList=(null) NumNodes=5-5 NumCPUs=20 NumTasks=20
  ReqNodeList=(null) NumNodes=2-2 NumCPUs=2-6 NumTasks=2
! Requested partition configuration not available now for job 16
$ size '-N2 --ntasks-per-node=2' NumNodes=1; size '' CPUsPerTask=2; size -c3 CPUsPerTask=2
  ReqNodeList=(null) NumNodes=1-1 NumCPUs=2 NumTasks=2
  ReqNodeList=(null) NumNodes=1 NumCPUs=1 NumTasks=1
  ReqNodeList=(null) NumNodes=1 NumCPUs=3 NumTasks=1 TresPerTask=cpu=2
$ size '' NumCPUs=0; size '' CPUsPerTask=0; size '' TresPerNode=gpu:1; size '' CpusPerTres=gres/gpu:2; size '' BurstBuffer=x
  ReqNodeList=(null) NumNodes=1-1 NumCPUs=1 NumTasks=1
  ReqNodeList=(null) NumNodes=1-1 NumCPUs=1 NumTasks=1
  ReqNodeList=(null) NumNodes=1-1 NumCPUs=1 NumTasks=1
  ReqNodeList=(null) NumNodes=1-1 NumCPUs=1 NumTasks=1
  ReqNodeList=(null) NumNodes=1-1 NumCPUs=1 NumTasks=1
! scontrol: error: Invalid NumCPUs value: 0
! CPU count specification invalid for job 22
! Invalid Trackable RESource (TRES) specification for job 23
! Invalid generic resource (gres) specification for job 24
! Requested operation not supported on this system for job 25
# NumCPUs is a total, which may take several nodes.
$ id=$(sbatch --parsable -H -o out --wrap 'echo $SLURM_JOB_CPUS_PER_NODE'); scontrol update job=$id NumCPUs=6; scontrol release $id; eventually 'test -s out'; cat out
  4,2
# What a running job takes, and what it does not.
$ id=$(sbatch --parsable --wrap 'gate go'); await $id RUNNING
$ for key in QOS=normal Partition=batch NumNodes=1 NumNodes=2 NodeList=node2 MinMemoryNode=100 'Comment="a b"'; do scontrol update job=$id "$key"; done
! Requested operation not supported on this system for job 27
! Invalid node name specified for job 27
! Requested operation requires extern step for job 27
$ admin scontrol update job=$id Licenses=matlab; scontrol show lic | grep -o 'Used=.'; touch go; await $id COMPLETED; scontrol show job $id | grep -oE 'LicensesAlloc=[^ ]*|Comment=.*'
  Used=1
  LicensesAlloc=matlab:1
  Comment="a b"
