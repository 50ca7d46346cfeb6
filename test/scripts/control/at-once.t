$ export SLOOP_CONF=$PWD/cluster.toml; printf '[cluster]\nlicenses = { a = 1, b = 1 }\n[[nodes]]\nnames = "n[1-2]"\ncpus = 1\nmemory = "1G"\n' >$SLOOP_CONF
# Reservations that are made at the same moment do not share nodes.
$ for i in $(seq 8); do scontrol create reservationname=r$i starttime=now+3600 duration=60 users=$USER nodecnt=1 &>/dev/null & done; wait
$ scontrol -o show reservations | grep -o ' Nodes=[^ ]*' | sort
   Nodes=n1
   Nodes=n2
# Changes to different fields of one node are all kept.
$ scontrol update node=n1 comment=c & scontrol update node=n1 extra=e & scontrol update node=n1 weight=7 & wait; sinfo -h -n n1 -O comment:2,extra:2,weight:1
  c e 7
# A job that takes either of two licences counts against the one that it got.
$ for i in 1 2; do sbatch -Q -t 5 -L 'a|b' --wrap 'gate go'; done; await 1,2 RUNNING; scontrol -o show licenses
  LicenseName=a Total=1 Used=1 Free=0 Reserved=0 Remote=no
  LicenseName=b Total=1 Used=1 Free=0 Reserved=0 Remote=no
