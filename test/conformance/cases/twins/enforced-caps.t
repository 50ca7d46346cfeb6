# Caps on memory meet a job that asks for none, for whole nodes, or for memory by the GPU.
$ cat >slurm.conf <<'END'
> ClusterName=lab
> AccountingStorageTRES=gres/gpu
> NodeName=node[1-2] Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=8000
> NodeName=gpu1 Sockets=2 CoresPerSocket=8 RealMemory=16000 Gres=gpu:a100:4
> NodeName=gpu2 Sockets=2 CoresPerSocket=8 RealMemory=16000 Gres=gpu:v100:2
> SelectType=select/cons_tres
> EnforcePartLimits=ALL
> PartitionName=batch Nodes=node[1-2] Default=YES MaxMemPerNode=6000
> PartitionName=whole Nodes=node[1-2] MaxMemPerNode=6000 OverSubscribe=EXCLUSIVE
> PartitionName=gpu Nodes=gpu[1-2] MaxMemPerCPU=2000
> END
$ [ -z "$SLOOP_CONF" ] || sloop init --force --from slurm.conf >/dev/null 2>&1
$ show() { scontrol -o show job $1 | grep -oE '\b(JobState|NodeList|NumCPUs|NumTasks)=\S*' | paste -sd' '; }
$ once() { id=$(sbatch --parsable -o /dev/null "$@" --wrap 'gate never') && eventually "squeue -h -j $id -o %T,%r | grep -v PENDING,None" && show $id; scancel --me; eventually '[ -z "$(squeue -h)" ]'; }
$ once
! sbatch: error: Batch job submission failed: Requested partition configuration not available now
$ once --mem=0
! sbatch: error: Batch job submission failed: Memory required by task is not available
$ once --mem=7000
! sbatch: error: Batch job submission failed: Memory required by task is not available
$ once --mem=5000
  JobState=RUNNING NodeList=node1 NumCPUs=2 NumTasks=1
$ once -p whole
! sbatch: error: Batch job submission failed: Requested partition configuration not available now
$ once -p whole --mem-per-cpu=1000
! sbatch: error: Batch job submission failed: Memory required by task is not available
$ once --exclusive --mem-per-cpu=1000
! sbatch: error: Batch job submission failed: Memory required by task is not available
$ once -N1 -n8 --mem-per-cpu=1000
! sbatch: error: Batch job submission failed: Memory required by task is not available
$ once -p gpu --gres=gpu:1 --mem-per-gpu=1G
  JobState=RUNNING NodeList=gpu1 NumCPUs=8 NumTasks=1
# Counts of tasks for a socket or a node, beside CPUs for a task or GPUs.
$ once --mem=100 -c4 --ntasks-per-socket=2
  JobState=RUNNING NodeList=node1 NumCPUs=4 NumTasks=1
$ once --mem=100 -p gpu --gres=gpu:2 --ntasks-per-node=1 --ntasks-per-socket=2
  JobState=RUNNING NodeList=gpu1 NumCPUs=1 NumTasks=1
$ once -p gpu --gres=gpu:1 -n1 --ntasks-per-node=2
! sbatch: error: Batch job submission failed: Requested node configuration is not available
