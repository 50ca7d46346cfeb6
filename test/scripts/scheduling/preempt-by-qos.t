# One QOS preempts another. The victim is killed when its grace time is up, here after half a second.
$ cat >$SLOOP_CONF <<'EOF'
> [cluster]
> preempt = "qos"
> time_scale = 60
> kill_wait = "3s"
> [host]
> cpus = 2
> [[qos]]
> name = "normal"
> preempts = ["scavenger"]
> [[qos]]
> name = "scavenger"
> preempt_mode = "cancel"
> grace_time = "00:00:30"
> EOF
$ sbatch -Q -q scavenger --wrap 'trap "" TERM; touch up1; gate never'; eventually '[ -e up1 ]'
$ sbatch -Q -q scavenger --wrap 'touch up2; gate go'; eventually '[ -e up2 ]'

# Only as many give way as are needed, the oldest first.
$ srun -Q true; squeue -t all -S i -o '%i %q %T'
  JOBID QOS STATE
  1 scavenger PREEMPTED
  2 scavenger RUNNING
  3 normal ...
$ sloop why 1 | head -n 1
  Job 1 (wrap) ran for ... and was preempted by job 3.
$ touch go; settle
