# CR_CPU_Memory on two threads a core, with caps on memory, defaults for GPUs, forced sharing and no default partition.
$ cat >slurm.conf <<'END'
> ClusterName=lab
> AccountingStorageTRES=gres/gpu
> SelectType=select/cons_tres
> SelectTypeParameters=CR_CPU_Memory
> JobRequeue=0
> NodeName=node[1-2] Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=8000
> NodeName=gpu1 CPUs=16 RealMemory=16000 Gres=gpu:a100:4
> NodeName=gpu2 CPUs=16 RealMemory=16000 Gres=gpu:v100:2
> PartitionName=batch Nodes=node[1-2] DefMemPerCPU=500
> PartitionName=cap Nodes=node[1-2] MaxMemPerCPU=1000
> PartitionName=force Nodes=node[1-2] DefMemPerCPU=100 OverSubscribe=FORCE:2
> PartitionName=gpu Nodes=gpu[1-2] MaxMemPerNode=6000
> PartitionName=cards Nodes=gpu[1-2] DefMemPerGPU=3000 DefCpuPerGPU=2 TRESBillingWeights=CPU=0.5,GRES/gpu=10
> END
$ [ -z "$SLOOP_CONF" ] || sloop init --force --from slurm.conf >/dev/null 2>&1
$ show() { scontrol -o show job $1 | grep -oE '\b(JobState|Reason|NumCPUs|CPUs/Task|AllocTRES|MinMemory\w+|OverSubscribe|Exclusive)=\S*' | paste -sd' '; }
$ submit() { id=$(sbatch --parsable -o /dev/null "$@" --wrap 'gate never') && eventually "squeue -h -j $id -o %T,%r | grep -v PENDING,None" && show $id; }
$ clear() { scancel --me; eventually '[ -z "$(squeue -h)" ]'; }
$ once() { submit "$@"; clear; }; twice() { submit "$@"; once "$@"; }
$ once
! sbatch: error: Batch job submission failed: No partition specified or system default partition
$ once -p batch -n3
  JobState=RUNNING Reason=None NumCPUs=3 CPUs/Task=1 AllocTRES=cpu=3,mem=1500M,node=1,billing=3 MinMemoryCPU=500M OverSubscribe=NO Exclusive=NO
$ once -p batch -c2 --hint=nomultithread
  JobState=RUNNING Reason=None NumCPUs=2 CPUs/Task=2 AllocTRES=cpu=2,mem=1000M,node=1,billing=2 MinMemoryCPU=500M OverSubscribe=NO Exclusive=NO
$ once -p batch -n2 --ntasks-per-core=1
  JobState=RUNNING Reason=None NumCPUs=2 CPUs/Task=1 AllocTRES=cpu=2,mem=1000M,node=1,billing=2 MinMemoryCPU=500M OverSubscribe=NO Exclusive=NO
$ once -p batch -c1 --ntasks-per-node=2 --overcommit
  JobState=PENDING Reason=Resources NumCPUs=1 CPUs/Task=1 AllocTRES=(null) MinMemoryCPU=500M OverSubscribe=NO Exclusive=NO
$ twice -p cap -N2
  JobState=RUNNING Reason=None NumCPUs=16 CPUs/Task=8 AllocTRES=cpu=16,mem=16000M,node=2,billing=16 MinMemoryNode=0 OverSubscribe=NO Exclusive=NO
  JobState=PENDING Reason=Resources NumCPUs=8 CPUs/Task=8 AllocTRES=(null) MinMemoryNode=0 OverSubscribe=NO Exclusive=NO
$ twice -p cap -N2 --mem=5000 --ntasks-per-node=2
  JobState=RUNNING Reason=None NumCPUs=12 CPUs/Task=3 AllocTRES=cpu=12,mem=10000M,node=2,billing=12 MinMemoryNode=5000M OverSubscribe=NO Exclusive=NO
  JobState=PENDING Reason=Resources NumCPUs=5 CPUs/Task=3 AllocTRES=(null) MinMemoryNode=5000M OverSubscribe=NO Exclusive=NO
$ twice -p cap -N2 --mem-per-cpu=2500 --ntasks-per-node=2
  JobState=RUNNING Reason=None NumCPUs=12 CPUs/Task=3 AllocTRES=cpu=12,mem=10008M,node=2,billing=12 MinMemoryCPU=834M OverSubscribe=NO Exclusive=NO
  JobState=PENDING Reason=Resources NumCPUs=12 CPUs/Task=3 AllocTRES=(null) MinMemoryCPU=834M OverSubscribe=NO Exclusive=NO
$ submit -p force -n16; twice -p force -n16
  JobState=RUNNING Reason=None NumCPUs=16 CPUs/Task=1 AllocTRES=cpu=16,mem=1600M,node=2,billing=16 MinMemoryCPU=100M OverSubscribe=YES Exclusive=NO
  JobState=RUNNING Reason=None NumCPUs=16 CPUs/Task=1 AllocTRES=cpu=16,mem=1600M,node=2,billing=16 MinMemoryCPU=100M OverSubscribe=YES Exclusive=NO
  JobState=PENDING Reason=Resources NumCPUs=16 CPUs/Task=1 AllocTRES=(null) MinMemoryCPU=100M OverSubscribe=OK Exclusive=NO
$ once -p gpu -n2 -c4 --mem-per-cpu=1500
  JobState=RUNNING Reason=None NumCPUs=8 CPUs/Task=4 AllocTRES=cpu=8,mem=12000M,node=1,billing=8 MinMemoryCPU=1500M OverSubscribe=NO Exclusive=NO
$ once -p gpu -N1 -n2 -c4 --mem-per-cpu=1500
  JobState=PENDING Reason=MaxMemPerLimit NumCPUs=8 CPUs/Task=4 AllocTRES=(null) MinMemoryCPU=1500M OverSubscribe=NO Exclusive=NO
$ once -p gpu --gres=gpu:1 --mem-per-gpu=1G
  JobState=PENDING Reason=MaxMemPerLimit NumCPUs=1 CPUs/Task=1 AllocTRES=(null) MinMemoryTRES=1G OverSubscribe=NO Exclusive=NO
$ once -p cards --gres=gpu:2
  JobState=RUNNING Reason=None NumCPUs=4 CPUs/Task=1 AllocTRES=cpu=4,mem=6000M,node=1,billing=22,gres/gpu=2 MinMemoryTRES=3000M OverSubscribe=NO Exclusive=NO
$ scontrol show job $id | grep -o Requeue=.
  Requeue=0
