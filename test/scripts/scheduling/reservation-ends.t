# A reservation ends its running jobs, and holds those that still wait.
$ export SLOOP_CPUS=1
$ scontrol create reservation ReservationName=class StartTime=now Duration=60 Nodes=ALL Users=$USER
  Reservation created: class
$ sbatch -Q --reservation class --wrap 'gate never'; await 1 RUNNING; sbatch -Q --reservation class --wrap true
$ scontrol update ReservationName=class EndTime=now+2 >/dev/null; await 1 TIMEOUT; await 2 RESV_DEL_HOLD; squeue -h -o '%i %v %R'
  2 (null) (Reservation class was deleted)
$ sloop why 2
  Job 2 (wrap) is held because its reservation has ended. `scontrol release 2` lets it run outside.
$ scontrol release 2; await 2 COMPLETED
