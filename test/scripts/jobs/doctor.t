# sloop doctor reads the limits back from an empty job, which is in no queue.
$ export SLOOP_RUNNER=process; printf '[runner]\nmax_processes = 50\ntotal_memory = "1G"\ngpus = "pretend"\n' >$SLOOP_CONF
$ sloop doctor | grep -E '^(Runner|Memory|All|Processes|GPUs)'; sacct -n
  Runner       process
  Memory       each job's and step's request: sampled, so enforced a moment late
  All jobs     1024 MiB together: sampled, so enforced a moment late
  Processes    50 a job: sampled, so enforced a moment late
  GPUs         pretend: jobs get numbers, and no device
$ srun -Q sloop doctor | grep ^Limits
  Limits       cannot be read back from inside a job

# It tells of a mistake in the file, although the last good cluster stays in force.
$ echo 'colour = 1' >$SLOOP_CONF; sloop doctor >/dev/null
! sloop doctor: error: ...cluster.toml:1: ...
? 1
# A limit that is turned off is not said to hold.
$ printf '[runner]\nenforce_memory = false\n' >$SLOOP_CONF; sloop doctor | grep '^Memory' | tr -s ' '
  Memory measured, but not enforced, as enforce_memory is false
