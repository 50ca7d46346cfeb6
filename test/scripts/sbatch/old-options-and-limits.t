# The open cluster takes the options of older Slurms, and records that it did.
$ mkdir sub; printf '#!/bin/sh\n#SBATCH --workdir=sub --share --cpu_bind=cores\nbasename "$PWD"\n' >old.sh
$ sbatch --wait old.sh; cat sub/slurm-1.out; scontrol show job 1 | grep -o -- '--workdir is from an older Slurm'
  Submitted batch job 1
  sub
  --workdir is from an older Slurm
$ SLOOP_STRICT=1 sbatch old.sh
! sbatch: unrecognized option '--workdir=sub'
! Try "sbatch --help" for more information
? 255

# Input past a limit is refused, even if it has no end.
$ { echo '#!/bin/sh'; yes '#'; } | sbatch
! sbatch: error: Batch job submission failed: Pathname of a file, directory or other parameter too long
? 1
$ sbatch -w 'n[1-9999999999]' --wrap true
! sbatch: error: _parse_single_range: Too many hosts in range `1-9999999999'
! sbatch: fatal: Invalid node list specified
? 1
$ sbatch -a 0-9999999999 --wrap true
! sbatch: error: Batch job submission failed: Invalid job array specification
? 1
$ sbatch --export-file=/dev/zero --wrap true
! sbatch: error: Could not open user environment file /dev/zero
? 1

# The largest array is within them.
$ sbatch -H -a 1-1000000 --wrap true; squeue -h -o %i
  Submitted batch job 2
  2_[1-1000000]
