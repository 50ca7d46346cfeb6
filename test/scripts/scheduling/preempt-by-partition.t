# A job in a higher tier takes the CPUs of one in a lower, in the way that the lower partition names.
$ cat >$SLOOP_CONF <<'EOF'
> [cluster]
> preempt = "partition"
> [[nodes]]
> names = "node1"
> cpus = 2
> memory = "4G"
> [[partitions]]
> name = "urgent"
> default = true
> priority_tier = 10
> [[partitions]]
> name = "pause"
> preempt_mode = "suspend"
> [[partitions]]
> name = "again"
> preempt_mode = "requeue"
> [[partitions]]
> name = "spot"
> preempt_mode = "cancel"
> grace_time = "00:10:00"
> EOF
$ sbatch -Q -p pause -c 2 --wrap 'touch up1; gate one'; eventually '[ -e up1 ]'
$ sbatch -Q --wrap 'gate two'; await 2 RUNNING; await 1 SUSPENDED; sloop why 1
  Job 1 (wrap) is suspended to make way for job 2. It resumes when its CPUs are free again.
$ touch two; await 1 RUNNING; touch one; settle

# A requeued job runs again afterwards.
$ sbatch -Q -p again -c 2 --wrap 'echo attempt ${SLURM_RESTART_COUNT:-0} >>order; gate three'; eventually '[ -s order ]'
$ sbatch -Q --wrap 'echo urgent >>order; touch three'; settle; cat order
  attempt 0
  urgent
  attempt 1
$ sacct -DXnP -j 3 -o State
  PREEMPTED
  COMPLETED

# With a grace time, the job's steps are warned, and the other job waits.
$ echo 'trap "touch warned" TERM; touch up5; until [ -e five ]; do sleep 0.1; done' >step.sh
$ sbatch -Q -p spot -c 2 --wrap 'srun sh step.sh'; eventually '[ -e up5 ]'
$ sbatch -Q --wrap true; eventually '[ -e warned ]'; squeue -S i -o '%i %T %r'
  JOBID STATE REASON
  5 RUNNING None
  6 PENDING Resources
$ touch five; await 6 COMPLETED

# A job that exits in its grace time has been preempted all the same.
$ sacct -XnP -j 5 -o State
  PREEMPTED
