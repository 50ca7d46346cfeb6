# A submit filter can ask the queue that it guards.
$ printf '#!/bin/sh\n[ "$(squeue -h | wc -l)" -lt 2 ] || { echo "Two are enough." >&2; exit 1; }\n' >rules; chmod +x rules
$ printf '[site]\nsubmit_filter = "%s"\n' "$PWD/rules" >>$SLOOP_CONF
$ for i in 1 2 3; do sbatch -H --wrap true; done
  Submitted batch job 1
  Submitted batch job 2
! sbatch: error: Two are enough.
! sbatch: error: Batch job submission failed: Unspecified error
? 1
