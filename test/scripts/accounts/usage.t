# Usage counts at once, for an account and for those above it.
$ cat >$SLOOP_CONF <<'END'
> nodes = [{ names = "n1", cpus = 8, memory = "8G" }]
> accounts = [{ name = "science" }, { name = "genes", parent = "science" }, { name = "arts" }]
> END
$ period='start=now-2hours end=now+1hour'; used() { sreport -nP -t seconds "$@" $period; }
$ sbatch -Q -A genes -c 4 -t 60 --wrap 'gate go'; sbatch -Q -A arts --wrap 'gate go'
$ eventually '[ $(sacct -nXP -j 2 -o elapsedraw) -ge 1 ]'; sshare -nP -A science -U -o tresrunmins | cut -d, -f1; sshare -nP -A genes -U -o tresrunmins | cut -d, -f1
  cpu=0
  cpu=23...
$ touch go; settle; used cluster AccountUtilizationByUser tree format=account
  root
   arts
    arts
   science
    genes
     genes
$ [ $(used cluster AccountUtilizationByQOS accounts=science format=used | head -1) = $(sacct -nXP -j 1 -o cputimeraw) ]
$ used user top topcount=1 format=account; used user top group format=account
  genes
  arts, genes
$ used job sizes flatview printjobcount grouping=2
  sloop|arts|1|0|1|50.00%
  sloop|genes|0|1|1|50.00%
$ [ $(used cluster utilization format=allocated) = $(($(sacct -nXP -o cputimeraw | paste -sd+ -))) ]
# It can be forgotten, for an account and all below it.
$ sacctmgr -i modify account science set RawUsage=0; sshare -nP -U -o account,normusage
  No cluster specified, resetting on local cluster sloop
  arts|1.000000
  science|0.000000
  genes|0.000000
# A budget follows the file until a command sets it.
$ sed -i.old 's/"arts"/"arts", group_cpu_minutes = 5/' $SLOOP_CONF; sacctmgr -i modify account arts set MaxJobs=2 >/dev/null
$ sed -i.old 's/= 5/= 7/' $SLOOP_CONF; sacctmgr -nP show assoc account=arts user= format=grptresmins
  cpu=7
$ sacctmgr -i modify account arts set GrpTRESMins=cpu=-1,node=3 >/dev/null; sacctmgr -nP show assoc account=arts user= format=grptresmins
  node=3
# The jobs so far did not run in this reservation.
$ scontrol create Reservation=lesson StartTime=now Duration=10 Nodes=n1 Accounts=arts >/dev/null
$ used reservation utilization format=name,count,allocated,totaltime
  lesson|8|0|00:10:00
