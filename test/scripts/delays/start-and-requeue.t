# A new batch job waits out the start delay, with no reason. srun does not.
$ printf '[delays]\nstart = "1h"\nrequeue = "2h"\n' >$SLOOP_CONF
$ sbatch -Q --wrap true; sbatch -Q -a 1-4%2 --wrap true; sbatch -Q -H --wrap true; squeue -h -S i -o '%i %T %R'; srun echo at once
  1 PENDING (None)
  2_[1-4%2] PENDING (None)
  3 PENDING (JobHeldUser)
  at once
$ sloop why 1
  Job 1 (wrap) has just been submitted, and waits out `start` under [delays] in the cluster's file.
$ scancel 1 2 3
# The time scale shortens the delays.
$ SLOOP_TIME_SCALE=18000 sbatch -Q -W -a 1-4%2 --wrap true; sacct -nXP -j 5 -o State | uniq
  COMPLETED
# A requeued job waits for its own delay.
$ printf '[delays]\nrequeue = "2h"\n' >$SLOOP_CONF
$ id=$(sbatch --parsable --wrap 'gate never'); await $id RUNNING; scontrol requeue $id; reason $id BeginTime
$ echo $((($(SLURM_TIME_FORMAT=%s squeue -h -j $id -o %S) - $(date +%s) + 1800) / 3600)) hours
  2 hours
