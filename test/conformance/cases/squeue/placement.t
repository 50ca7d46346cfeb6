# What placed a job shows in place of what it asked for.
$ admin scontrol create ReservationName=m StartTime=now Duration=60 Nodes=node2 Accounts=physics Flags=magnetic; made=$(date +%s); eventually '[ $(date +%s) -gt $((made + 1)) ]'
  Reservation created: m
$ sbatch -Q -t 5 --wrap 'gate go'; sbatch -Q -t 5 -p gpu -C amd --prefer a100_40 --wrap 'gate go'; eventually '[ $(sacct -nX -s R | wc -l) = 2 ]'
$ squeue -h -S i -O JobID:3,Reservation:8,Feature:9,Prefer:; squeue -h -R m -o %i
  1  m       (null)   (null)
  2  (null)  a100_40  (null)
  1
$ sacct -nPX -o JobID,Reservation,ReqReservation,Constraints
  1|m||
  2|||a100_40
# A task that an update has split off is the newer record.
$ sbatch -Q -H -a 1-3 -J a --wrap true; scontrol update JobId=3_2 Name=b; squeue -h -j 3 -o '%i %j'
  3_2 b
  3_[1,3] a
$ sbatch -Q -H -n 2 --wrap true; scontrol update JobId=5 NumCPUs=3-6; squeue -h -j 5 -O NumCPUs:2,MaxCPUs:
  3 6
$ touch go
