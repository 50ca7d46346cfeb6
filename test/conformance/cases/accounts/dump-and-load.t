# What is dumped can be loaded. The reports of a load are not compared, nor the lines of the user who plays this.
$ m() { admin sacctmgr -i "$@"; }
$ { m add account y description='"two words"' MaxJobs=3 GrpTRES=cpu=4 fairshare=5; m add account z parent=y MaxWall=90
> m add user bin account=z partition=gpu adminlevel=operator; m add coordinator account=z names=bin; } >/dev/null
$ m dump lab file=d.cfg 2>/dev/null; grep -E "^QOS - 'short|'[yz]'" d.cfg
  QOS - 'short':Description='short':Flags='DenyOnLimit':MaxJobsPU=1:MaxSubmitJobsPU=3:MaxWallDurationPerJob=10
  Account - 'y':Description='two words':Organization='y':Fairshare=5:GrpTRES=cpu=4:MaxJobs=3
  Parent - 'y'
  Account - 'z':Description='z':Organization='y':Fairshare=1:MaxWallDurationPerJob=90
  Parent - 'z'
  User - 'bin':Partition='gpu':DefaultAccount='z':AdminLevel='Operator':Coordinator='z':Fairshare=1
$ m dump
!  We need a cluster to dump.
? 1
$ m dump nope
!  Cluster nope doesn't exist.
? 1
$ m load nope.cfg
!  Unable to read "nope.cfg": No such file or directory
? 1
$ cat >l.cfg <<'END'
> # more
> Cluster - 'lab'
> Parent - 'root'
> Account - 'new':Description='d: e':Organization='o':Fairshare=3
> Account - 'y':MaxJobs=4
> Parent - 'new'
> User - 'daemon':DefaultAccount='new':Fairshare=2:MaxWallDurationPerJob=60:QOS='high,normal'
> END
$ m load l.cfg >/dev/null 2>&1; m -nP show assoc account=new,y format=account,user,share,maxjobs,maxwall,qos; m -nP show account new; m -nP show user daemon
  new||3|||normal
  new|daemon|2||01:00:00|high,normal
  y||5|4||normal
  new|d: e|o
  daemon|new|None
$ m load file=l.cfg
  For cluster lab
   Nothing new added.
$ show() { m -nP show assoc account=y,z format=account,parentname,user,partition,share,maxjobs,grptres,maxwall; m -nP show user bin withcoord; }
$ { m delete user bin; m delete account z,y; } >/dev/null; show
$ m load d.cfg >/dev/null 2>&1; show
  y|root|||5|3|cpu=4|
  z|y|||1|3||01:30:00
  z||bin|gpu|1|3||01:30:00
  bin|z|Operator|z
