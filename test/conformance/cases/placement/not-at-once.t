# What srun and salloc are told when their job cannot start as it is submitted.
$ now() { srun -I "$@" true; salloc -I "$@" true 2>&1 | grep -v revoked; }
$ later() { srun "$@" true 2>err & eventually 'grep queued err'; scancel -t PENDING --me; wait $!; grep -B9 queued err | sed -E 's/job [0-9]+/job N/'; rm err; }
$ admin scontrol update NodeName=gpu1 State=DRAIN Reason=repair
$ now -p gpu -w gpu1; now -p gpu -N2; later -p gpu -N2
  salloc: error: Job submit/allocate failed: Required node not available (down, drained or reserved)
  salloc: error: Job submit/allocate failed: Required node not available (down, drained or reserved)
  srun: Required node not available (down, drained or reserved)
  srun: job N queued and waiting for resources
! srun: error: Unable to allocate resources: Required node not available (down, drained or reserved)
! srun: error: Unable to allocate resources: Required node not available (down, drained or reserved)
$ admin scontrol update PartitionName=debug State=DOWN
$ now -p debug; later -p debug
  salloc: error: Job submit/allocate failed: Partition in DOWN state
  srun: Partition in DOWN state
  srun: job N queued and waiting for resources
! srun: error: Unable to allocate resources: Partition in DOWN state
$ id=$(sbatch --parsable -q short -t 5 -L matlab:2 --wrap 'gate go'); await $id RUNNING
$ now -L matlab; now -q short -t 5
  salloc: error: Job submit/allocate failed: Licenses currently unavailable
  salloc: error: Job submit/allocate failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
! srun: error: Unable to allocate resources: Licenses currently unavailable
! srun: error: Unable to allocate resources: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)

# Behind another job.
$ id=$(sbatch --parsable -N2 --exclusive --wrap true); reason $id Resources
$ now -N2 --exclusive; touch go; settle
  salloc: error: Unable to allocate resources: Immediate execution impossible, insufficient priority
! srun: error: Unable to allocate resources: Immediate execution impossible, insufficient priority

# Reservations.
$ admin scontrol create reservation ReservationName=works StartTime=now+1hour Duration=60 Nodes=ALL Users=$USER Flags=MAINT
  Reservation created: works
$ now --reservation works; later --reservation works
  salloc: error: Job submit/allocate failed: Job dependency problem
  srun: Requested reservation not usable now
  srun: job N queued and waiting for resources
! srun: error: Unable to allocate resources: Job dependency problem
$ now -t 100; later -t 100
  salloc: error: Job submit/allocate failed: Requested reservation is in use
  srun: job N queued and waiting for resources
! srun: error: Unable to allocate resources: Requested reservation is in use
