# Workflow tools check an account against these lists, unless both are empty.
$ sacctmgr -n -s list user $USER format=account%10; sshare -U --format Account --noheader
# The account which sacct shows is always one of the user's.
$ sbatch -Q -W -A project7 --wrap true; sacct -nXP -o account
  project7
$ sacctmgr -nP show users withassoc format=account,qos where user=$USER cluster=elsewhere
  default|normal
  project7|normal
$ sshare -U -P --format Account --noheader
  project7
# An account can be granted before its first use, and limited.
$ sacctmgr -i add user $USER account=next MaxSubmitJobs=0 >/dev/null; sacctmgr -nP show assoc user=$USER account=next format=maxsubmit
  0
$ sbatch -A next --wrap true
! sbatch: error: AssocMaxSubmitJobLimit
! sbatch: error: Batch job submission failed: ...
? 1
# Changes outlast the dispatcher.
$ sacctmgr -i add qos slow MaxWall=5 >/dev/null; sloop stop; sacctmgr -nP show qos format=name,maxwall
  normal|
  slow|00:05:00
# What sloop lacks is refused by name, and nothing else of the command is done.
$ sacctmgr -i modify qos slow set MaxWall=9 GrpTRESMins=cpu=100; sacctmgr -nP show qos slow format=maxwall
  00:05:00
! sacctmgr: error: sloop does not have the setting GrpTRESMins
$ sacctmgr show transactions
! sacctmgr: error: sloop does not have sacctmgr list transactions
? 1
$ sreport reservation utilization
! sreport: error: sloop does not have the report reservation utilization
? 1
