# sloop why says who is in a job's way, and until when.
$ cat >$SLOOP_CONF <<'EOF'
> [cluster]
> default_mem_per_cpu = "500M"
> [[nodes]]
> names = "node[1-2]"
> cpus = 4
> memory = "8000M"
> [[qos]]
> name = "short"
> max_wall = "00:10:00"
> max_jobs_per_user = 1
> EOF
$ sbatch -Q -J first -q short -c 3 -t 10 --wrap 'gate go'; sbatch -Q -J wide -N 2 -c 4 -t 5 --wrap true; sbatch -Q -J long -t 60 --wrap true
$ sloop why 1 2 3
  Job 1 (first) has run for ..., with 3 CPUs and 1500M of memory on node1.
  It reaches its time limit at YYYY-MM-DDThh:mm:ss (in ...).
  
  Job 2 (wide) is first in line in partition main, and waits for 8 CPUs and 4000M of memory, on 2 nodes.
  In its way:
  - job 1 (first) of <user> holds 3 CPUs and 1500M of memory on node1, until YYYY-MM-DDThh:mm:ss (in ...)
  It should start by YYYY-MM-DDThh:mm:ss (in ...), on node[1-2].
  
  Job 3 (long) waits behind other jobs in partition main. It needs 1 CPU and 500M of memory.
  Ahead of it: 2. `sprio` shows the priorities.
  There is room for it now, but it could delay a job ahead. A shorter --time may let it slip in.
  It should start by YYYY-MM-DDThh:mm:ss (in ...), on node1.

# Limits.
$ sbatch -Q -q short -t 1 --wrap true; sloop why 4
  Job 4 (wrap) waits for a limit (QOSMaxJobsPerUserLimit): QOS short allows 1 running job.
  In its way:
  - job 1 (first) of <user> holds ...
$ scancel 1 2 3 4; settle; sbatch -Q -q short -t 11 --wrap true; sloop why 5
  Job 5 (wrap) waits for a limit (QOSMaxWallDurationPerJobLimit): QOS short allows a --time of at most 00:10:00.
  It breaks that limit by itself, so it waits until the job or the limit is changed.

# Holds, begin times, dependencies and nodes.
$ sbatch -Q -H --wrap true; sbatch -Q -b now+1hour --wrap true; sbatch -Q -d afterok:6 --wrap true; sloop why 6 7 8
  Job 6 (wrap) is held. `scontrol release 6` lets it run.
  
  Job 7 (wrap) may not begin before YYYY-MM-DDThh:mm:ss (in ...). `scontrol update job=7 StartTime=now` lifts that.
  
  Job 8 (wrap) waits for its dependency:
    - job 6 must succeed, and is PENDING
$ scancel 6; reason 8 DependencyNeverSatisfied; sloop why 8
  Job 8 (wrap) will never start, because its dependency can no longer be met:
    - job 6 must succeed, and is CANCELLED
  `scancel 8` removes it, and `scontrol update job=8 Dependency=` runs it all the same.
$ admin scontrol update nodename=node2 state=drain reason=fan; sbatch -Q -w node2 --wrap true; sloop why 9
  Job 9 (wrap) waits because nodes that it needs are down, drained, reserved or promised to a job ahead (ReqNodeNotAvail).
  Down or drained: node2. `sinfo -R` says why.
