# An association may hold in only one partition.
$ quietly() { admin sacctmgr -i "$@" >/dev/null; }
$ quietly add account bio; admin sacctmgr -i add user "$USER" account=bio partition=debug qos=high
   Associations =
  C = lab A = bio U = <user> P = debug
   Non Default Settings
    QOS           = high
$ eventually 'sbatch --test-only -A bio -p debug --wrap true'; srun -A bio -p debug printenv SLURM_JOB_QOS
  high
$ sbatch -A bio --wrap true
! sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified
? 1
$ sbatch -A bio -p debug,batch -t 5 --wrap true
! sbatch: error: Batch job submission failed: Multiple partition job request not supported when a partition is set in the association
? 1
$ sacctmgr -P show assoc account=bio format=id,account,user,partition,lineage; sshare -m -P -A bio -o account,user,partition
  ID|Account|User|Partition|Lineage
  7|bio|||/bio/
  8|bio|<user>|debug|/bio/0-<user>/debug/
  Account|User|Partition
  bio||
  bio|<user>|debug
$ settle; admin sacctmgr -i delete user "$USER" partition=debug
   Deleting user associations...
  C = lab A = bio U = <user> P = debug
# Levels and coordinators.
$ admin sacctmgr -i add user Ann account=bio,chem AdminLevel=operator
   Adding User(s)
    ann
   Settings
    Admin Level     = Operator
   Associations =
    C = lab        A = bio                  U = ann      
    C = lab        A = chem                 U = ann      
$ quietly add account genes parent=bio; admin sacctmgr -i add coordinator account=bio names=ann
   Adding Coordinator User(s)
    ann
   To Account(s) and all sub-accounts
    bio
$ admin sacctmgr -i modify user ann set AdminLevel=none MaxJobs=4
   Modified users...
    ann
   Modified user associations...
    C = lab        A = bio                  U = ann      
    C = lab        A = chem                 U = ann      
$ sacctmgr show user ann withcoord; sacctmgr -P show account bio,genes,chem withcoord
        User   Def Acct     Admin       Coord Accounts 
  ---------- ---------- --------- -------------------- 
         ann        bio      None            bio,genes 
  Account|Descr|Org|Coord Accounts
  bio|bio|bio|ann
  chem|chem|chem|
  genes|genes|bio|ann
$ admin sacctmgr -i add coordinator account=bio names=stranger
!  You specified a non-existent user 'stranger'.
? 1
$ admin sacctmgr -i delete coordinator names=ann
   Removing Coordinators with user name
    ann
   From all accounts
   Removed Coordinators (sub accounts not listed)...
    U = ann       A = bio       
$ admin sacctmgr show problem | grep -v ' root '
     Cluster    Account       User                                  Problem 
  ---------- ---------- ---------- ---------------------------------------- 
         lab      genes                                Account has no users 
                               ann                 User does not have a uid 
# A user outlives their accounts.
$ quietly delete user ann account=chem; admin sacctmgr -i delete account bio; sacctmgr -nP show user ann
   Deleting accounts...
    bio
  ann||None
$ admin sacctmgr -i delete user ann
   Deleting users...
    ann
# An account outlives its place in the tree.
$ admin sacctmgr -i add account genes; quietly add account cells parent=genes; quietly add user ann account=cells
   Associations =
    C = lab        A = genes               
$ admin sacctmgr -i delete account genes cluster=lab; sacctmgr -nP show account genes,cells withassoc format=account,cluster
   Deleting account associations...
    C = lab        A = genes of root
    C = lab        A = cells of genes
    C = lab        A = cells      U = ann      
  cells|
  genes|
$ admin sacctmgr show problem
     Cluster    Account       User                                  Problem 
  ---------- ---------- ---------- ---------------------------------------- 
                  cells                         Account has no Associations 
                  genes                         Account has no Associations 
                               ann                 User does not have a uid 
$ admin sacctmgr -i delete account cells
   Deleting accounts...
    cells
# Questions.
$ echo xn | admin sacctmgr add account chem,art
   Adding Account(s)
    art
   Settings
    Description     = Account Name
    Organization    = Parent/Account Name
  Already existing account chem on cluster lab
    C = lab        A = art                 
  Would you like to commit changes? (You have 30 seconds to decide)
  (N/y): 
  Y or N please
  (N/y): 
   Changes Discarded
$ sacctmgr show account user=ann </dev/null
  You requested options that are only valid when querying with the withassoc option.
  Are you sure you want to continue? (You have 30 seconds to decide)
  (N/y): 
  error: Inappropriate ioctl for device
  Aborted
$ sacctmgr -nP show account withassoc user=ann format=user,account,USER | grep -v root
  chem|
  genes|
  physics|
# What one cluster has none of.
$ sacctmgr show federation; sacctmgr show resource; admin sacctmgr show runawayjobs
  Federation    Cluster ID             Features     FedState 
  ---------- ---------- -- -------------------- ------------ 
        Name     Server     Type  Count LastConsumed Allocated ServerType                Flags 
  ---------- ---------- -------- ------ ------------ --------- ---------- -------------------- 
  Runaway Jobs: No runaway jobs found on cluster lab
