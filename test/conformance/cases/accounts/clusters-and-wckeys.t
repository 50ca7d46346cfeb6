# Further clusters, and workload keys.
$ m() { admin sacctmgr -i "$@"; }
$ m add cluster lab
   This cluster lab already exists.  Not adding.
? 1
$ m add cluster other
   Adding Cluster(s)
    Name           = other
$ m add cluster name=a,Other,b
   This cluster other already exists.  Not adding.
   Adding Cluster(s)
    Name           = a
    Name           = b
$ m -P show cluster | grep -v ^lab; m -nP list cluster other format=cluster; m -nP list cluster nope
  Cluster|ControlHost|ControlPort|RPC|Share|GrpJobs|GrpTRES|GrpSubmit|MaxJobs|MaxTRES|MaxSubmit|MaxWall|QOS|Def QOS
  a||0|0|1||||||||normal|
  b||0|0|1||||||||normal|
  other||0|0|1||||||||normal|
  other
$ m delete cluster a,b,other
   Deleting clusters...
    a
    b
    other
$ m delete cluster nope
   Nothing deleted
? 1
$ m add user daemon account=chem wckey=k
   Adding User(s)
    daemon
   Settings
   Associations =
    C = lab        A = chem                 U = daemon   
   Wckey(s)
    C = lab        W = k          U = daemon   
$ m add user daemon wckey=p1
   Wckey(s)
    C = lab        W = p1         U = daemon   
$ m add user daemon wckey=p1
  Request didn't affect anything
  Nothing added.
  Make sure the accounts requested here have been added to the system/cluster. (sacctmgr add account...)
? 1
$ m show wckey; m -P show user daemon format=user,defaultwckey
       WCKey    Cluster       User 
  ---------- ---------- ---------- 
           k        lab     daemon 
          p1        lab     daemon 
  User|Def WCKey
  daemon|k
$ m modify user daemon set defaultwckey=p1; m -nP show user daemon format=defaultwckey
   Modified users...
    daemon
  p1
$ m modify user daemon set defaultwckey=p9
   Modified users...
   Can't modify because these users aren't associated with new default wckey 'p9'...
    U = daemon C = lab
? 1
$ m delete user daemon wckey=k; m -nP show wckey user=daemon
   Deleting user WCKeys...
    C = lab        W = k                    U = daemon   
  p1|lab|daemon
$ m delete user daemon >/dev/null; m -nP show wckey
$ sacctmgr show config | grep -E '^(TrackWCKey|PurgeJobAfter|SlurmDBD|Configuration)'
  Configuration data as of YYYY-MM-DDThh:mm:ss
  TrackWCKey             = No
  SlurmDBD configuration:
  PurgeJobAfter          = NONE
  TrackWCKey             = no
