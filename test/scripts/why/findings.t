# sloop why tells what went wrong in a job that completed, and counts such tasks apart.
$ printf '#!/bin/bash\n[ $SLURM_ARRAY_TASK_ID = 1 ] || no-such-solver\necho done\n' >fit.sh
$ sbatch -Q -W -a 1-3 fit.sh; sloop why | grep -v 'memory peaked'
  Job 1 is an array. Its tasks: 1 COMPLETED, 2 COMPLETED with findings.
  
  Job 1_1 (fit.sh) ran for ... and completed.
  
  Job 1_2 (fit.sh) ran for ... and completed.
  That tells only of its script's exit status. On the way:
    - ...fit.sh:2: the program no-such-solver was not found
  ...
    | done
# A directive that took effect is not mentioned.
$ printf '#!/bin/sh\n#SBATCH -t 5\ntrue\n' >plain.sh; sbatch -Q -W plain.sh; sloop why >told; grep -c 'plain.sh.*completed' told; grep -c SBATCH told
  1
  0
? 1
