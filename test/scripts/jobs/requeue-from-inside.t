# scontrol survives the SIGTERM that its own requeue brings, as submitit demands.
$ printf '#!/bin/bash\ntrap : TERM\n[ "$SLURM_RESTART_COUNT" ] || { scontrol requeue ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID; echo $? >>status; }\n' >job.sh
$ sbatch -Q -W -a 1-20 -o /dev/null job.sh; sort status | uniq -c
       20 0
