# A reservation that repeats is checked at each of its times, and one of a number of nodes gets good ones.
$ make() { admin scontrol create reservation=$1 users=$USER "${@:2}" 2>&1 | head -1; }; nodes() { scontrol -o show res $1 | grep -oE ' Nodes=\S*'; }
$ forget() { for name; do admin scontrol delete reservation=$name; done; }
$ make a start=now+1hour duration=60 nodes=node1 flags=daily
  Reservation created: a
$ make b start=now+49hours duration=30 nodes=node1; make b start=now+721hours duration=30 nodes=node1; make b start=now+51hours duration=30 nodes=node1
  Error creating the reservation: Requested reservation overlaps with another reservation
  Error creating the reservation: Requested reservation overlaps with another reservation
  Reservation created: b
$ make c start=now+73hours duration=30 nodecnt=1; nodes c; forget a c
  Reservation created: c
   Nodes=node2
$ make a start=now+3hours duration=30 nodes=node1 flags=daily; make a start=now+5hours duration=30 nodes=node1 flags=hourly; make a start=now+3hours duration=30 nodes=node1 flags=weekly
  Error creating the reservation: Requested reservation overlaps with another reservation
  Error creating the reservation: Requested reservation overlaps with another reservation
  Reservation created: a
$ make c start=now+27hours duration=30 nodes=node1 flags=daily; forget a b
  Error creating the reservation: Requested reservation overlaps with another reservation
$ make m start=now duration=60 nodes=node1 flags=maint; make a start=now duration=30 nodecnt=1; nodes a; make b start=now duration=30 nodes=node1; forget m a b
  Reservation created: m
  Reservation created: a
   Nodes=node2
  Reservation created: b
$ lose() { make a start=now duration=60 "$@"; admin scontrol update node=node1 state=down reason=x; admin scontrol update node=node1 state=drain reason=x; sbatch -Q -t 1 --reservation=a --wrap true; }
$ regain() { nodes a; scancel --me; eventually '[ -z "$(squeue -h)" ]'; forget a; admin scontrol update node=node1 state=idle; eventually 'sinfo -hn node1 -o %t | grep -x idle'; }
$ lose nodecnt=1; await 1 COMPLETED; regain
  Reservation created: a
   Nodes=node2
$ lose nodecnt=1 flags=static_alloc; regain
  Reservation created: a
   Nodes=node1
$ lose nodes=node1; regain
  Reservation created: a
   Nodes=node1
