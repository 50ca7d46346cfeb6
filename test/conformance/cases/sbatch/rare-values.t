# Bad values of the rarer options, even of those that do nothing on one machine.
$ bad() { local o; for o; do sbatch -Q -H $o --wrap true 2>&1; echo "$o: $?"; done; }
$ bad --acctg-freq=x --cpu-freq=x --cpu-freq=low-high --gpu-freq=x --gpu-bind=x --mem-bind=map_mem --mem-update=10 --profile=x
  sbatch: error: Invalid --acctg-freq specification: x
  --acctg-freq=x: 255
  sbatch: error: unrecognized --cpu-freq argument "x"
  sbatch: error: Invalid --cpu-freq argument
  --cpu-freq=x: 255
  sbatch: error: You must explicitly choose a governor when defining a range. Please specify only one value for the desired frequency (p1) or choose a specific governor (p3).
  sbatch: error: Invalid --cpu-freq argument
  --cpu-freq=low-high: 255
  sbatch: error: Invalid --gpu-freq argument: gpu:x
  --gpu-freq=x: 255
  sbatch: error: Invalid --gpu-bind argument: x
  --gpu-bind=x: 255
  sbatch: error: missing list for "--mem-bind=map_mem:<list>"
  --mem-bind=map_mem: 255
  sbatch: error: --mem-update requires MARGIN@DELAY format
  --mem-update=10: 255
  sbatch: error: invalid --profile=x option
  --profile=x: 255
$ bad -Bx --switches=x --segment=x --delay-boot=x --priority=-1 --no-kill=x --requeue=x --oom-kill-step=2 --signal=WINCH
  sbatch: error: Invalid numeric value "x" for first arg of -B.
  -Bx: 1
  sbatch: error: Invalid numeric value "x" for --switches.
  --switches=x: 1
  sbatch: error: Invalid --segment specification
  --segment=x: 255
  sbatch: error: Invalid --delay-boot specification
  --delay-boot=x: 255
  sbatch: error: Priority must be >= 0
  --priority=-1: 255
  sbatch: error: Invalid --no-kill specification
  --no-kill=x: 255
  sbatch: error: Invalid --requeue specification
  --requeue=x: 255
  sbatch: error: Invalid --oom-kill-step specification
  --oom-kill-step=2: 255
  sbatch: error: Invalid --signal specification
  --signal=WINCH: 255
$ bad -mplane -marbitrary '-N1 -m arbitrary -w node1' '-m plane=4 -N2 -n2' '--ntasks-per-core=2 --threads-per-core=1'
  sbatch: error: Invalid plane size or size not specified
  sbatch: error: Invalid --distribution specification
  -mplane: 255
  sbatch: error: With Arbitrary distribution you need to specify a nodelist or hostfile with the -w option
  -marbitrary: 1
  sbatch: error: --nodes is incompatible with --distribution=arbitrary
  -N1 -m arbitrary -w node1: 1
  sbatch: error: Too few processes for the requested {plane,node} distribution
  -m plane=4 -N2 -n2: 1
  sbatch: error: --ntasks-per-core (2) can not be bigger than --threads-per-core (1)
  --ntasks-per-core=2 --threads-per-core=1: 1
$ bad --tres-per-task=cpu=0 --tres-per-task=mem=1 --tres-bind=x --propagate=nofile -n99999999999 -N1-x -v
  sbatch: fatal: Invalid --tres-per-task=cpu=0
  --tres-per-task=cpu=0: 1
  sbatch: fatal: Invalid TRES for --tres-per-task: mem
  --tres-per-task=mem=1: 1
  sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  --tres-bind=x: 1
  sbatch: error: Bad rlimit name: nofile
  sbatch: error: --propagate=nofile is not valid.
  --propagate=nofile: 1
  sbatch: error: Numeric argument (99999999999) too large for --ntasks.
  -n99999999999: 1
  sbatch: error: "x" is not a valid node count
  -N1-x: 255
  sbatch: error: don't specify both --verbose (-v) and --quiet (-Q)
  -v: 1

# The command line is read before the script is looked for.
$ sbatch -t x missing.sh
! sbatch: error: Invalid --time specification
? 255

# These mean nothing in a directive.
$ printf '#!/bin/sh\n#SBATCH --help -V --wrap=x\n' | sbatch -H
  Submitted batch job 1
$ printf '#!/bin/sh\n#SBATCH "open\n' | sbatch
! sbatch: fatal: stdin: line 2: Unmatched `"` in ["open]
? 1

# A dependency that cannot be read uses up an id, and a bad array does not.
$ bad '-d afterok:x' '-a x'; sbatch -H --wrap true
  sbatch: error: Batch job submission failed: Job dependency problem
  -d afterok:x: 1
  sbatch: error: Batch job submission failed: Invalid job array specification
  -a x: 1
  Submitted batch job 3

# A test of a heterogeneous job, and one that names the cluster.
$ sbatch --test-only -n1 : -n1 --wrap true
! sbatch: Job 4 to start at YYYY-MM-DDThh:mm:ss using 2 processors on node1
$ sbatch --test-only -M lab --wrap true
! sbatch: Job 6 to start at YYYY-MM-DDThh:mm:ss on cluster lab a using 1 processors on nodes node1 in partition batch
