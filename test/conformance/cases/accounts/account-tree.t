# Terms are inherited down the tree, but for the shares and the Grp limits.
$ admin sacctmgr -i add account x,y parent=chem fairshare=5 qos=high,normal defaultqos=high maxjobs=1 maxsubmit=2 maxwall=10 grpjobs=3 grptres=cpu=4,mem=1G maxtres=cpu=2 cluster=lab
   Adding Account(s)
    x
    y
   Settings
    Description     = Account Name
    Organization    = Parent/Account Name
   Associations =
    C = lab        A = x                   
    C = lab        A = y                   
   Settings
    Fairshare     = 5
    GrpJobs       = 3
    GrpTRES       = cpu=4,mem=1G
    MaxJobs       = 1
    MaxSubmitJobs = 2
    MaxTRES       = cpu=2
    MaxWall       = 00:10:00
    Parent        = chem
    QOS           = high,normal
    DefQOS        = high
$ admin sacctmgr -i add user ada account=x,y fairshare=3 maxjobs=9 qos+=short
   Adding User(s)
    ada
   Settings
   Associations =
    C = lab        A = x                    U = ada      
    C = lab        A = y                    U = ada      
   Non Default Settings
    Fairshare     = 3
    MaxJobs       = 9
    QOS           = +short
$ admin sacctmgr -i add user name=bea,cy defaultaccount=y
   Adding User(s)
    bea
    cy
   Settings
    Default Account = y
   Associations =
    C = lab        A = y                    U = bea      
    C = lab        A = y                    U = cy       
$ sacctmgr -P show assoc tree account=x,y format=account,user,share,qos,defaultqos,maxjobs,maxsubmit,maxwall,grpjobs,grptres,maxtres,parentname,lineage
  Account|User|Share|QOS|Def QOS|MaxJobs|MaxSubmit|MaxWall|GrpJobs|GrpTRES|MaxTRES|ParentName|Lineage
  x||5|high,normal|high|1|2|00:10:00|3|cpu=4,mem=1G|cpu=2|chem|/chem/x/
   x|ada|3|high,normal,short|high|9|2|00:10:00|||cpu=2||/chem/x/0-ada/
  y||5|high,normal|high|1|2|00:10:00|3|cpu=4,mem=1G|cpu=2|chem|/chem/y/
   y|ada|3|high,normal,short|high|9|2|00:10:00|||cpu=2||/chem/y/0-ada/
   y|bea|1|high,normal|high|1|2|00:10:00|||cpu=2||/chem/y/0-bea/
   y|cy|1|high,normal|high|1|2|00:10:00|||cpu=2||/chem/y/0-cy/
$ sacctmgr show assoc account=x tree format=account,user
  Account                    User 
  -------------------- ---------- 
  x                               
   x                          ada 
$ sacctmgr -nP show assoc account=y woplimits format=user,maxjobs
  |1
  ada|9
  bea|
  cy|
$ sacctmgr -nP show assoc account=chem user= withsubaccounts format=account; sacctmgr -nP show assoc parent=chem format=account
  chem
  x
  y
  x
  y
$ sacctmgr show user ada,bea withassoc
        User   Def Acct     Admin    Cluster    Account  Partition     Share   Priority MaxJobs MaxNodes  MaxCPUs MaxSubmit     MaxWall  MaxCPUMins                  QOS   Def QOS 
  ---------- ---------- --------- ---------- ---------- ---------- --------- ---------- ------- -------- -------- --------- ----------- ----------- -------------------- --------- 
         ada          x      None        lab          x                    3                  9                 2         2    00:10:00                high,normal,short      high 
         ada          x      None        lab          y                    3                  9                 2         2    00:10:00                high,normal,short      high 
         bea          y      None        lab          y                    1                  1                 2         2    00:10:00                      high,normal      high 
$ sacctmgr -Ps show account x
  Account|Descr|Org|Cluster|ParentName|User|Share|Priority|GrpJobs|GrpNodes|GrpCPUs|GrpMem|GrpSubmit|GrpWall|GrpCPUMins|MaxJobs|MaxNodes|MaxCPUs|MaxSubmit|MaxWall|MaxCPUMins|QOS|Def QOS
  x|x|chem|lab|chem||5||3||4|1024||||1||2|2|00:10:00||high,normal|high
  x|x|chem|lab||ada|3|||||||||9||2|2|00:10:00||high,normal,short|high
$ sacctmgr -nP show user defaultaccount=y
  bea|y|None
  cy|y|None
# A change lists those who inherit it.
$ admin sacctmgr -i modify account y set maxwall=20
   Modified account associations...
    C = lab        A = y of chem
    C = lab        A = y                    U = ada      
    C = lab        A = y                    U = bea      
    C = lab        A = y                    U = cy       
$ admin sacctmgr -i modify account x set parent=physics
   Modified account associations...
    C = lab        A = x of chem
    C = lab        A = x                    U = ada      
$ admin sacctmgr -i modify account x set description="Two Words" org=o fairshare=2; sacctmgr -nP show account x
   Modified accounts...
    x
   Modified account associations...
    C = lab        A = x of physics
  x|two words|o
$ admin sacctmgr -i modify user where account=y set maxjobs=5
   Modified user associations...
    C = lab        A = y                    U = ada      
    C = lab        A = y                    U = bea      
    C = lab        A = y                    U = cy       
# No one may be left without a default.
$ admin sacctmgr -i modify user bea set qos=normal
   Modified user associations...
! sacctmgr: error: 
!  These associations don't have access to their default qos.
!  Please give them access before they the default can be set to this.
!   DefQOS = high       C = lab        A = y                    U = bea      
! 
!  Error with request: This request would make it so some associations would not have access to their default qos.
? 1
$ admin sacctmgr -i modify user bea set defaultaccount=x
   Modified users...
   Can't modify because these users aren't associated with new default account 'x'...
    U = bea C = lab
? 1
$ admin sacctmgr -i delete user ada account=x
!  Error with request: You can not remove the default account of a user
!   C = lab             A = x          U = ada      
!  You must change the default account of these users or remove the users completely from the affected clusters to allow these changes.
!  Changes Discarded
? 1
$ admin sacctmgr -i delete account x
!  Error with request: You can not remove the default account of a user
!   C = lab             A = x          U = ada      
!  Please either remove the accounts listed above from list and resubmit,
!  or change these users' default accounts to remove the account(s).
!  Changes Discarded
? 1
$ admin sacctmgr -i delete user where account=y; admin sacctmgr -i delete user ada
   Deleting user associations...
    C = lab        A = y          U = ada      
    C = lab        A = y          U = bea      
    C = lab        A = y          U = cy       
   Deleting users (No Associations)...
    bea
    cy
   Deleting users...
    ada
# Nor may a job.
$ sbatch -H -A chem --wrap true; admin sacctmgr -i delete account chem
  Submitted batch job 1
!  Error with request: Job(s) active, cancel job(s) before remove
! JobID = 1 C = lab A = chem U = <user> Q = normal
? 1
# Mistakes.
$ admin sacctmgr -i add user ada
!  Need name of account or wckey to add.
? 1
$ admin sacctmgr -i add account q colour=red
!  Unknown option: colour=red
!  Use keyword 'where' to modify condition
? 1
$ admin sacctmgr -i add account q cluster=other
!  error: Cluster 'other' has not been added yet, please contact your admin before adding accounts to it
? 1
$ admin sacctmgr -i add account q defaultqos=nothing
! You gave a bad default qos 'nothing'.  Use 'list qos' to get complete list.
? 1
$ admin sacctmgr -i modify account chem set maxjobs=x
! sacctmgr: error: Invalid value for MaxJobs (x)
!  Unknown option: maxjobs=x
!  Use keyword 'where' to modify condition
? 1
$ admin sacctmgr -i modify account chem
!  You didn't give me anything to set
? 1
$ admin sacctmgr -i delete account root
!  You are not allowed to remove the root account.
!  Use remove cluster instead.
? 1
$ admin sacctmgr -i delete user
!  No conditions given to remove, not executing.
? 1
$ admin sacctmgr -i add bogus
! No valid entity in add command
! Input line must include "Account", "Cluster", "Coordinator", "Federation", "QOS", "Resource", or "User"
? 1
$ sacctmgr -r -i add qos x
! Can't run this command in readonly mode.
? 1
