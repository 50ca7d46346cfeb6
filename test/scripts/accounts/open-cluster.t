# Workflow tools refuse an account that these lists lack, unless both are empty.
$ listed() { sacctmgr -nP -s list user $USER format=account%256; sshare -U -P --format Account%256 --noheader; }
$ listed; sbatch -Q -W -A project7 --wrap true; sacct -nXP -o account
  project7
$ listed
# Other listings have the accounts that jobs have named.
$ sacctmgr -nP show users withassoc format=account,qos where user=$USER cluster=elsewhere
  default|normal
  project7|normal
$ sshare -U -P --format Account,RawShares --noheader
  default|1
  project7|1
# An account can be granted before its first use, and limited. The user then has a list.
$ sacctmgr -i add user $USER account=next MaxSubmitJobs=0 >/dev/null; sacctmgr -nP -s list user $USER format=account
  default
  next
  project7
$ sbatch -A next --wrap true
! sbatch: error: AssocMaxSubmitJobLimit
! sbatch: error: Batch job submission failed: ...
? 1
# Changes outlast the dispatcher.
$ sacctmgr -i add qos slow MaxWall=5 >/dev/null; sloop stop; sacctmgr -nP show qos format=name,maxwall
  normal|
  slow|00:05:00
# What sloop lacks is refused by name, and nothing else of the command is done.
$ sacctmgr -i modify qos slow set MaxWall=9 Flags=Relative; sacctmgr -nP show qos slow format=maxwall
  00:05:00
! sacctmgr: error: sloop does not have the QOS flag Relative
$ sacctmgr show transactions
! sacctmgr: error: sloop does not have sacctmgr list transactions
? 1
$ sreport cluster WCKeyUtilizationByUser
! sreport: error: sloop does not have the report cluster WCKeyUtilizationByUser
? 1
