# select/linear takes the smallest nodes that will do, and counts only their CPUs. Without CR_Memory a step may ask for any memory.
$ cat >slurm.conf <<'END'
> ClusterName=lab
> AccountingStorageTRES=gres/gpu
> SelectType=select/linear
> NodeName=node[1-2] Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=8000
> NodeName=gpu1 Sockets=2 CoresPerSocket=8 RealMemory=16000 Gres=gpu:a100:4
> NodeName=gpu2 Sockets=2 CoresPerSocket=8 RealMemory=16000 Gres=gpu:v100:2
> PartitionName=batch Nodes=node[1-2] Default=YES MaxTime=60
> PartitionName=yes Nodes=node[1-2] OverSubscribe=YES
> PartitionName=gpu Nodes=gpu[1-2]
> PartitionName=all Nodes=node[1-2],gpu[1-2]
> PartitionName=capped Nodes=node[1-2] MaxMemPerNode=6000
> END
$ [ -z "$SLOOP_CONF" ] || sloop init --force --from slurm.conf >/dev/null 2>&1
$ show() { scontrol -o show job $1 | grep -oE '\b(JobState|NodeList|NumCPUs|NumTasks)=\S*' | paste -sd' '; }
$ once() { id=$(sbatch --parsable -o /dev/null "$@" --wrap 'gate never') && eventually "squeue -h -j $id -o %T,%r | grep -v PENDING,None" && show $id; scancel --me; eventually '[ -z "$(squeue -h)" ]'; }
$ once -p all -N1
  JobState=RUNNING NodeList=node1 NumCPUs=8 NumTasks=1
$ once -p all -n1
  JobState=RUNNING NodeList=node1 NumCPUs=8 NumTasks=1
$ once -p all -N2
  JobState=RUNNING NodeList=node[1-2] NumCPUs=16 NumTasks=2
$ once -p all -N3
  JobState=RUNNING NodeList=gpu1,node[1-2] NumCPUs=32 NumTasks=3
$ once -p all -N1-2
  JobState=RUNNING NodeList=node[1-2] NumCPUs=16 NumTasks=2
$ once -p all --ntasks-per-node=4
  JobState=RUNNING NodeList=node1 NumCPUs=8 NumTasks=4
$ once -p all -n12
  JobState=RUNNING NodeList=node[1-2] NumCPUs=16 NumTasks=12
$ once -p all -N1 -n12
  JobState=RUNNING NodeList=gpu1 NumCPUs=16 NumTasks=12
$ once -p all -N2 -n20
  JobState=RUNNING NodeList=gpu1,node2 NumCPUs=24 NumTasks=20
$ once -p all -n20
  JobState=RUNNING NodeList=gpu1,node2 NumCPUs=24 NumTasks=20
$ once -p all -n40
  JobState=RUNNING NodeList=gpu[1-2],node2 NumCPUs=40 NumTasks=40
$ once --ntasks-per-socket=2
  JobState=RUNNING NodeList=node1 NumCPUs=8 NumTasks=1
$ once --ntasks-per-socket=8
  JobState=RUNNING NodeList=node1 NumCPUs=8 NumTasks=1
$ once -N1 -n8 --ntasks-per-socket=2
  JobState=RUNNING NodeList=node1 NumCPUs=8 NumTasks=8
$ once -c3 -n1 --ntasks-per-node=8
  JobState=RUNNING NodeList=node1 NumCPUs=8 NumTasks=1
$ once -N1 -n4 --ntasks-per-node=1
! sbatch: error: Batch job submission failed: Requested node configuration is not available
$ once -N2 -n4 --ntasks-per-node=1
! sbatch: error: Batch job submission failed: Requested node configuration is not available
$ once -N1 -n2 --ntasks-per-node=16
! sbatch: error: CPU count per node can not be satisfied
! sbatch: error: Batch job submission failed: Requested node configuration is not available
$ once -p gpu --gres=gpu -n1 --ntasks-per-node=4
  JobState=RUNNING NodeList=gpu1 NumCPUs=16 NumTasks=1
$ once -p gpu --gres=gpu -n2 --ntasks-per-node=4
  JobState=RUNNING NodeList=gpu1 NumCPUs=16 NumTasks=2
$ salloc -Q --mem=500 srun --mem=1G echo ran
  ran
$ once -p capped --mem-per-cpu=1000
  JobState=RUNNING NodeList=node1 NumCPUs=8 NumTasks=1
