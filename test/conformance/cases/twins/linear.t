# select/linear with CR_Memory gives whole nodes as a job starts, and takes no GPU option but --gres.
$ cat >slurm.conf <<'END'
> ClusterName=lab
> AccountingStorageTRES=gres/gpu
> SelectType=select/linear
> SelectTypeParameters=CR_Memory
> NodeName=node[1-2] Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=8000
> NodeName=gpu1 CPUs=16 RealMemory=16000 Gres=gpu:a100:4
> NodeName=gpu2 CPUs=16 RealMemory=16000 Gres=gpu:v100:2
> PartitionName=batch Nodes=node[1-2] Default=YES MaxTime=60
> PartitionName=yes Nodes=node[1-2] OverSubscribe=YES
> PartitionName=gpu Nodes=gpu[1-2]
> END
$ [ -z "$SLOOP_CONF" ] || sloop init --force --from slurm.conf >/dev/null 2>&1
$ show() { scontrol -o show job $1 | grep -oE '\b(JobState|Reason|NumCPUs|CPUs/Task|AllocTRES|MinMemory\w+|OverSubscribe|Exclusive)=\S*' | paste -sd' '; }
$ submit() { id=$(sbatch --parsable -o /dev/null "$@" --wrap 'gate never') && eventually "squeue -h -j $id -o %T,%r | grep -v PENDING,None" && show $id; }
$ clear() { scancel --me; eventually '[ -z "$(squeue -h)" ]'; }
$ once() { submit "$@"; clear; }; twice() { submit "$@"; once "$@"; }
$ once
  JobState=RUNNING Reason=None NumCPUs=8 CPUs/Task=1 AllocTRES=cpu=8,mem=8000M,node=1,billing=8 MinMemoryNode=8000M OverSubscribe=NO Exclusive=NODE
$ twice -N2 --mem=100
  JobState=RUNNING Reason=None NumCPUs=16 CPUs/Task=1 AllocTRES=cpu=16,mem=200M,node=2,billing=16 MinMemoryNode=100M OverSubscribe=NO Exclusive=NODE
  JobState=PENDING Reason=Resources NumCPUs=2 CPUs/Task=1 AllocTRES=(null) MinMemoryNode=100M OverSubscribe=NO Exclusive=NO
$ twice -N2 --mem=100 -p yes
  JobState=RUNNING Reason=None NumCPUs=16 CPUs/Task=1 AllocTRES=cpu=16,mem=200M,node=2,billing=16 MinMemoryNode=100M OverSubscribe=NO Exclusive=NODE
  JobState=PENDING Reason=Resources NumCPUs=2 CPUs/Task=1 AllocTRES=(null) MinMemoryNode=100M OverSubscribe=OK Exclusive=NO
$ twice -N2 --mem=100 -p yes --oversubscribe
  JobState=RUNNING Reason=None NumCPUs=16 CPUs/Task=1 AllocTRES=cpu=16,mem=200M,node=2,billing=16 MinMemoryNode=100M OverSubscribe=YES Exclusive=NO
  JobState=RUNNING Reason=None NumCPUs=16 CPUs/Task=1 AllocTRES=cpu=16,mem=200M,node=2,billing=16 MinMemoryNode=100M OverSubscribe=YES Exclusive=NO
$ once -t 100
  JobState=PENDING Reason=PartitionTimeLimit NumCPUs=1 CPUs/Task=1 AllocTRES=(null) MinMemoryNode=0 OverSubscribe=NO Exclusive=NO
$ once --mem-per-cpu=2000
  JobState=PENDING Reason=Resources NumCPUs=1 CPUs/Task=1 AllocTRES=(null) MinMemoryCPU=2000M OverSubscribe=NO Exclusive=NO
$ once -p gpu --gpus=1
! sbatch: error: Batch job submission failed: Requested GRES option unsupported by configured SelectType plugin
$ once -p nope --gpus=1
! sbatch: error: invalid partition specified: nope
! sbatch: error: Batch job submission failed: Invalid partition name specified
