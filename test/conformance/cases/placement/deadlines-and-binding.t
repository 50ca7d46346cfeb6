$ show() { scontrol show job $1 | grep -oE '(TimeMin|NumNodes|NumCPUs|ReqTRES)=[^ ]*' | paste -sd' '; }
$ held() { id=$(sbatch --parsable -H "$@" --wrap true) && show $id; }
$ run() { id=$(sbatch --parsable "$@" --wrap 'gate go') && await $id RUNNING; show $id; scancel $id; settle; }
# Named nodes beyond the least number are not counted as requested.
$ held -N 1-2 -w 'node[1-2]'; scancel 1; run -N 1-2 -w 'node[1-2]'
  TimeMin=N/A NumNodes=1-2 NumCPUs=1 ReqTRES=cpu=1,mem=500M,node=1,billing=1
  TimeMin=N/A NumNodes=2 NumCPUs=2 ReqTRES=cpu=1,mem=500M,node=1,billing=1
# A job that takes its partition's longest time may shrink to meet a deadline.
$ run -p gpu --deadline now+1day; run -p debug --deadline now+10minutes
  TimeMin=00:01:00 NumNodes=1 NumCPUs=1 ReqTRES=cpu=1,mem=500M,node=1,billing=1
  TimeMin=00:01:00 NumNodes=1 NumCPUs=1 ReqTRES=cpu=1,mem=500M,node=1,billing=1
$ held -p gpu -t UNLIMITED --deadline now+1day
! sbatch: error: Batch job submission failed: Requested time limit is invalid (missing or exceeds some limit)
? 1
# With enforce-binding and no count of tasks, a job takes all CPUs near its GPUs.
$ run -p gpu --gres=gpu:1 --gres-flags=enforce-binding; run -p gpu -n 1 --gres=gpu:1 --gres-flags=enforce-binding
  TimeMin=N/A NumNodes=1 NumCPUs=8 ReqTRES=cpu=1,mem=500M,node=1,billing=1,gres/gpu=1
  TimeMin=N/A NumNodes=1 NumCPUs=1 ReqTRES=cpu=1,mem=500M,node=1,billing=1,gres/gpu=1
# Refusals.
$ held -p debug -n 2 --ntasks-per-node=1
! sbatch: error: Batch job submission failed: Node count specification invalid
? 1
$ sbatch -p batch,gpu -c 8 -C intel --wrap true
! sbatch: error: CPU count per node can not be satisfied
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
# Defaults of partitions.
$ id=$(sbatch --parsable -H -p batch,gpu --wrap true); squeue -h -j $id -o %l; scancel $id
  1:00:00
$ admin scontrol update partition=debug DefMemPerNode=1000; scontrol show partition debug | grep Mem; run -p debug
     DefMemPerNode=1000 MaxMemPerNode=UNLIMITED
  TimeMin=N/A NumNodes=1 NumCPUs=1 ReqTRES=cpu=1,mem=1000M,node=1,billing=1
