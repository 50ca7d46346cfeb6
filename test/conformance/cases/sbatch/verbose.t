# -v lists what was made of each value, and says what sbatch worked out by itself.
$ v() { sbatch -H -v "$@" --wrap true 2>&1 | grep -vE 'defined|-----|hold |verbose |wrap |Submitted'; }
$ sbatch -H -v -c 02 --wrap true
  Submitted batch job 1
! sbatch: defined options
! sbatch: -------------------- --------------------
! sbatch: cpus-per-task       : 2
! sbatch: hold                : set
! sbatch: verbose             : 1
! sbatch: wrap                : true
! sbatch: -------------------- --------------------
! sbatch: end of defined options
$ v -N1-2 -n1 --mem=0 --tmp=2048 -t 90 --time-min=0:30 --no-requeue -s -o /dev/null --open-mode=append
  sbatch: mem                 : 0?
  sbatch: no-requeue          : no-requeue
  sbatch: nodes               : 1
  sbatch: ntasks              : 1
  sbatch: open-mode           : a
  sbatch: output              : /dev/null
  sbatch: oversubscribe       : oversubscribe
  sbatch: time                : 01:30:00
  sbatch: time-min            : 00:01:00
  sbatch: tmp                 : 2G
$ v --signal=b:sigusr1@60 --switches=1@2 --delay-boot=3 --profile=all --propagate --priority=top -koff -m '*:*' --comment=
  sbatch: comment             : 
  sbatch: delay-boot          : 00:03:00
  sbatch: distribution        : block:cyclic
  sbatch: no-kill             : unset
  sbatch: priority            : -3
  sbatch: profile             : Energy,Lustre,Network,Task
  sbatch: propagate           : ALL
  sbatch: signal              : B:USR1
  sbatch: switches            : 1@00:02:00
$ v -p gpu -n1 -c2 --gpus-per-task=a100:1 --gres-flags=Enforce-Binding --mem-bind=p,LOCAL,v --cpu-freq=lo-hi:ondemand
  sbatch: cpu-freq            : Low-High:OnDemand
  sbatch: cpus-per-task       : 2
  sbatch: gpus-per-task       : a100:1
  sbatch: gres-flags          : enforce-binding
  sbatch: mem-bind            : verbose,prefer,local
  sbatch: ntasks              : 1
  sbatch: partition           : gpu
$ v -p gpu -n1 --gpus-per-task=1 --tres-per-task=cpu=2
  sbatch: gpus-per-task       : 1
  sbatch: ntasks              : 1
  sbatch: partition           : gpu
  sbatch: tres-per-task       : gres/gpu=1,cpu=2
$ v -N2 --threads-per-core=1 --hint=nomultithread
  sbatch: Setting --cpu-bind=threads as a default of --threads-per-core use
  sbatch: Following options are mutually exclusive with --hint: --ntasks-per-core, --cores-per-socket, --threads-per-core, --sockets-per-node, -B and --cpu-bind (other than --cpu-bind=verbose). Ignoring --hint.
  sbatch: Number of tasks implicitly set to 2.
  sbatch: nodes               : 2
  sbatch: threads-per-core    : 1
$ v -B '*:2' --hint=memory_bound
  sbatch: Following options are mutually exclusive with --hint: --ntasks-per-core, --cores-per-socket, --threads-per-core, --sockets-per-node, -B and --cpu-bind (other than --cpu-bind=verbose). Ignoring --hint.
  sbatch: Number of tasks implicitly set to 2.
  sbatch: extra-node-info     : :2

# The options are listed before a refusal, too.
$ v -a 3-1
  sbatch: array               : 3-1
  sbatch: error: Batch job submission failed: Invalid job array specification
$ v --gpus-per-task=1 -p gpu
  sbatch: gpus-per-task       : 1
  sbatch: partition           : gpu
  sbatch: error: Failed to validate job spec. --gpus-per-task or --tres-per-task used without either --gpus or -n/--ntasks is not allowed.
  sbatch: error: Invalid generic resource (gres) specification

# SBATCH_DEBUG is a number, which -v replaces.
$ SBATCH_DEBUG=1 sbatch -H --wrap true 2>&1 | grep verbose; SBATCH_DEBUG=3 sbatch -v -H --wrap true 2>&1 | grep verbose
  sbatch: verbose             : 1
  sbatch: verbose             : 1
$ SBATCH_DEBUG=yes sbatch -H --wrap true
! sbatch: error: Invalid numeric value "yes" for --verbose.
? 1
