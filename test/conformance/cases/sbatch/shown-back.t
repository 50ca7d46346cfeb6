# Rarer options are kept with the job, some in the spelling that they were given.
$ show() { scontrol show job $(sbatch --parsable -H "${@:2}" --wrap true) | grep -oE "\b($1)=[^ ]*" | paste -sd' '; }
$ show 'MemUpdate|ClusterFeatures|SegmentSize|SpreadSegments|OOMKillStep|ContainerType' --mem-update=10@1:30 --cluster-constraint=a --segment=1 --spread-segments --oom-kill-step --container-type=oci
  MemUpdate=10%@2min ClusterFeatures=a SegmentSize=1 SpreadSegments=Yes OOMKillStep=1 ContainerType=oci
$ show TresPerTask -p gpu -n1 --gpus-per-task=1 --tres-per-task=cpu:2; show TresPerTask -p gpu -n1 --gpus-per-task=1 -c2
  TresPerTask=gres/gpu=1,cpu:2
  TresPerTask=cpu=2,gres/gpu=1
$ show Licenses -L matlab,matlab; show Licenses -L 'matlab=1|'; show Comment --comment=
  Licenses=matlab,matlab
  Licenses=matlab=1|
  Comment=

# A list of sizes has gaps, and a step stops short of the range's end.
$ show NumNodes -N 1,2; show NumNodes -N 1,3; show NumNodes -N 1-5:2; show NumNodes -N 1,3 -n2
  NumNodes=1-2
  NumNodes=1,3
  NumNodes=1,3
  NumNodes=1-2

# Alternatives do not mix with a list, and a limit too long to count passes the partition's.
$ sbatch -L 'matlab|matlab,matlab' --wrap true
! sbatch: error: Batch job submission failed: Invalid license specification
? 1
$ sbatch -t 99999-0 --wrap true
! sbatch: error: Batch job submission failed: Requested time limit is invalid (missing or exceeds some limit)
? 1
$ sbatch --clusters= --wrap true
! sbatch: error: No cluster '' known by database.
! sbatch: error: '' can't be reached now, or it is an invalid entry for --cluster.  Use 'sacctmgr list clusters' to see available clusters.
? 1

# What goes with GPUs is shown for the task, and no memory for them as just that.
$ show 'CPUs/Task|MinMemoryTRES|MemPerTres|ReqTRES' -p gpu -n1 --gpus-per-task=2 --cpus-per-gpu=2 --mem-per-gpu=0
  CPUs/Task=4 ReqTRES=cpu=4,mem=2000M,node=1,billing=4,gres/gpu=2 MinMemoryTRES=0 MemPerTres=gres/gpu:0
