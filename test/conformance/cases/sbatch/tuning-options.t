# Options that tune a real cluster's hardware are checked as there.
$ try() { echo "== $*"; sbatch -Q -H "$@" --wrap true 2>&1; }
$ for f in perf high:userspace high:ondemand high-low:ondemand 1-2:userspace low-high:x powersave 0; do try --cpu-freq=$f; done
  == --cpu-freq=perf
  == --cpu-freq=high:userspace
  == --cpu-freq=high:ondemand
  sbatch: error: gov on cpu-frec (ondemand) illegal without max
  sbatch: error: Invalid --cpu-freq argument
  == --cpu-freq=high-low:ondemand
  sbatch: error: min cpu-frec (high) must be < max cpu-freq (low)
  sbatch: error: Invalid --cpu-freq argument
  == --cpu-freq=1-2:userspace
  sbatch: error: userspace governor does not support a range. Please specify only one value for the desired frequency (p1) or choose a different governor.
  sbatch: error: Invalid --cpu-freq argument
  == --cpu-freq=low-high:x
  sbatch: error: illegal governor: x on --cpu-freq
  sbatch: error: Invalid --cpu-freq argument
  == --cpu-freq=powersave
  sbatch: error: governor of powersave is not allowed in slurm.conf
  sbatch: error: Invalid --cpu-freq argument
  == --cpu-freq=0
  sbatch: error: Invalid --cpu-freq argument
? 255
$ for f in memory=high,verbose graphics=low HIGH; do try --gpu-freq=$f; done
  == --gpu-freq=memory=high,verbose
  == --gpu-freq=graphics=low
  sbatch: error: Invalid --gpu-freq argument: gpu:graphics=low
  == --gpu-freq=HIGH
  sbatch: error: Invalid --gpu-freq argument: gpu:HIGH
? 255
$ for f in 30 task=31 0 energy=0; do try --acctg-freq=$f; done
  == --acctg-freq=30
  == --acctg-freq=task=31
  sbatch: error: Batch job submission failed: Invalid accounting frequency requested
  == --acctg-freq=0
  sbatch: error: Batch job submission failed: Invalid accounting frequency requested
  == --acctg-freq=energy=0
$ for b in closest,verbose map_gpu:x per_task; do try --gpu-bind=$b; done
  == --gpu-bind=closest,verbose
  == --gpu-bind=map_gpu:x
  sbatch: error: Failed to validate x, offending character is x
  sbatch: error: Invalid --gpu-bind argument: map_gpu:x
  == --gpu-bind=per_task
  sbatch: error: Invalid --gpu-bind argument: per_task
? 255
$ for b in map_mem=0 map_mem:x local,; do try --mem-bind=$b; done
  == --mem-bind=map_mem=0
  == --mem-bind=map_mem:x
  sbatch: error: Failed to validate number: x, the offending character is x
  == --mem-bind=local,
  sbatch: error: unrecognized --mem-bind argument "local,"
? 255
$ for m in block: plane=2,pack nopack,block; do try -m $m; done
  == -m block:
  == -m plane=2,pack
  sbatch: error: Invalid plane size or size not specified
  sbatch: error: Invalid --distribution specification
  == -m nopack,block
  sbatch: error: Invalid --distribution specification
? 255
$ try --mem-update=0@5; try --wckey='*k'; try --gres=1; try --tres-per-task=gpu=1; try -w 'node[2-1]'
  == --mem-update=0@5
  sbatch: error: Invalid --mem-update specification
  == --wckey=*k
  sbatch: error: Batch job submission failed: Invalid wckey specification
  == --gres=1
  sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  == --tres-per-task=gpu=1
  sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  == -w node[2-1]
  sbatch: error: _parse_single_range: Invalid range: `2-1'
  sbatch: fatal: Invalid node list specified
? 1
$ try --hint=multithread,compute_bound; try --external j.sh
  == --hint=multithread,compute_bound
  sbatch: error: --ntasks-per-core (65535) can not be bigger than --threads-per-core (1)
  == --external j.sh
  sbatch: error: Script arguments not permitted with --external option
? 1

# Some are shown back in another spelling.
$ show() { scontrol show job $(sbatch --parsable -H "${@:2}" --wrap true) | grep -oE "\b$1=[^ ]*"; }
$ show Features -p gpu -C amd,a100_40; show ExcNodeList -x node1,gpu2,gpu1; show ReqNodeList -m arbitrary -w node2,node1,node2
  Features=amd&a100_40
  ExcNodeList=gpu[1-2],node1
  ReqNodeList=node[2,1-2]
$ SBATCH_WAIT4SWITCH=2 show Switches --switches=1
  Switches=1@00:02:00
$ show ReqB:S:C:T --hint=nomultithread --sockets-per-node=1
  ReqB:S:C:T=0:0:*:*

# Others reach the job as variables.
$ sbatch -Q --wait -o got --hint=multithread --mem-bind=mask_mem:0x1,v --wrap 'env | grep -E "PER_CORE|MEM_BIND" | sort'; cat got
  SLURM_MEM_BIND=verbose,mask_mem:1
  SLURM_MEM_BIND_VERBOSE=verbose
  SLURM_NTASKS_PER_CORE=65535
