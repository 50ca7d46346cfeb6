# A magnetic reservation takes the jobs that end within it.
$ reserve() { admin scontrol create reservation StartTime=now Duration=60 "$@" >/dev/null; }
$ drop() { scancel --me; eventually '[ -z "$(squeue -h)" ]'; for name in "$@"; do admin scontrol delete ReservationName=$name; done; }
$ start() { local id; id=$(sbatch --parsable "$@" --wrap 'gate go') && await $id RUNNING && squeue -h -j $id -o '%v %N'; }
$ waits() { local id; id=$(sbatch --parsable "${@:2}" --wrap true) && reason $id "$1"; }
$ reserve ReservationName=pull Nodes=node2 Users=$USER Flags=MAGNETIC
$ start -t 10; start -t 100; drop pull
  pull node2
  (null) node1

# A job may name several, and a flexible one is left only when it is full.
$ reserve ReservationName=a Nodes=node2 Users=$USER; reserve ReservationName=b Nodes=node1 Users=$USER
$ start -t 10 -c4 --reservation a,b; start -t 10 -c4 --reservation a,b
  a,b node2
  a,b node1
$ sbatch --reservation a,c --wrap true
! sbatch: error: Batch job submission failed: Requested reservation is invalid
? 1
$ drop a b; reserve ReservationName=flex Nodes=node2 Users=$USER Flags=FLEX
$ start -t 10 --reservation flex; start -t 10 -c4 --reservation flex; drop flex
  flex node2
  flex node1

# Reserved cores are kept from other jobs, and the rest of the node is not.
$ reserve ReservationName=cores Nodes=node1 CoreCnt=2 Users=$USER
$ start -t 10 -c2; start -t 10 --reservation cores
  (null) node1
  cores node1
$ for id in $(squeue -h -S i -o %i); do scontrol -d show job $id | grep -o 'CPU_IDs=[^ ]*'; done
  CPU_IDs=2-3
  CPU_IDs=0
$ waits Resources -t 10 -c2 --reservation cores; drop cores

# One may be for a QOS.
$ reserve ReservationName=few Nodes=node2 QOS=high
$ sbatch --reservation few --wrap true
! sbatch: error: Problem using reservation
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
$ start --reservation few -q high; drop few
  few node2

# A later reservation that may overlap takes the nodes of an earlier one.
$ reserve ReservationName=class Nodes=node2 Users=$USER; reserve ReservationName=late Nodes=node2 Accounts=chem Flags=OVERLAP
$ waits 'ReqNodeNotAvail, Reserved for other reservations' --reservation class; drop late
$ reserve ReservationName=works Nodes=node2 Accounts=chem Flags=MAINT
$ waits 'ReqNodeNotAvail, Reserved for maintenance' --reservation class; drop works class

# Until a reservation begins, a job that names it is not tried on its nodes.
$ admin scontrol create reservation ReservationName=soon StartTime=now+1hour Duration=60 Nodes=node2 Users=$USER
  Reservation created: soon
$ waits Reservation -p gpu --reservation soon; squeue -h -o %S
  N/A

# A job that would run into a magnetic reservation waits for it.
$ drop soon; admin scontrol create reservation ReservationName=coming StartTime=now+25minutes Duration=60 Nodes=ALL Users=$USER Flags=MAGNETIC
  Reservation created: coming
$ waits Reservation -t 30
