# A QOS that is added or removed stays a difference from the inherited list.
$ quietly() { admin sacctmgr -i "$@" >/dev/null; }
$ show() { sacctmgr -nP show assoc account=bio,genes format=account,user,qos "$@"; }
$ quietly add account bio MaxJobs=3; quietly add account genes parent=bio MaxWall=5 qos=high,normal
$ quietly add user ann account=bio,genes; admin sacctmgr -i add user bob account=bio MaxJobs=1 qos+=short
   Adding User(s)
    bob
   Settings
   Associations =
    C = lab        A = bio                  U = bob      
   Non Default Settings
    MaxJobs       = 1
    QOS           = +short
$ admin sacctmgr -i modify account bio set qos+=high; show
   Modified account associations...
    C = lab        A = bio of root
    C = lab        A = bio                  U = ann      
    C = lab        A = bio                  U = bob      
  bio||high,normal
  bio|ann|high,normal
  bio|bob|high,normal,short
  genes||high,normal
  genes|ann|high,normal
$ admin sacctmgr -i modify user bob set qos-=normal; show withrawqos
   Modified user associations...
    C = lab        A = bio                  U = bob      
  bio||+high,normal
  bio|ann|+high,normal
  bio|bob|+high,+short,-normal,normal
  genes||high,normal
  genes|ann|high,normal
$ quietly modify account bio set qos=normal; show; show woplimits
  bio||normal
  bio|ann|normal
  bio|bob|short
  genes||high,normal
  genes|ann|high,normal
  bio||normal
  bio|ann|
  bio|bob|short
  genes||high,normal
  genes|ann|
$ admin sacctmgr -i modify user bob set qos=high,+short
! sacctmgr: error: You can't set qos equal to something and then add or subtract from it in the same line
!  Unknown option: qos=high,+short
!  Use keyword 'where' to modify condition
? 1
# A change lists the associations that have no value of their own.
$ admin sacctmgr -i modify account bio set MaxJobs=4
   Modified account associations...
    C = lab        A = bio of root
    C = lab        A = bio                  U = ann      
    C = lab        A = genes               
    C = lab        A = genes                U = ann      
$ admin sacctmgr -i modify account bio set MaxWall=9
   Modified account associations...
    C = lab        A = bio of root
    C = lab        A = bio                  U = ann      
    C = lab        A = bio                  U = bob      
$ admin sacctmgr -i modify account bio set MaxTRES=cpu=3
   Modified account associations...
    C = lab        A = bio of root
    C = lab        A = bio                  U = ann      
    C = lab        A = bio                  U = bob      
    C = lab        A = genes               
    C = lab        A = genes                U = ann      
$ admin sacctmgr -i modify account bio set GrpJobs=3
   Modified account associations...
    C = lab        A = bio of root
$ admin sacctmgr -i modify account genes set parent=bio
   Modified account associations...
    Nothing modified
? 1
$ admin sacctmgr -i modify account bio set parent=genes
   Modified account associations...
    Requested parent account genes is a child of bio on cluster lab. Please re-parent genes before using it as a parent.
$ admin sacctmgr -i add user cy account=bio DefaultQOS=high
!  error: Problem adding user associations: This request would make it so some associations would not have access to their default qos. (This request would make it so some associations would not have access to their default qos.)
? 1
# A waiting job loses its turn with its QOS.
$ quietly modify qos high set MaxJobs=0; sbatch -q high --wrap true; reason 1 QOSMaxJobsPerUserLimit
  Submitted batch job 1
$ quietly modify user "$USER" set qos-=high; reason 1 InvalidQOS
$ admin sacctmgr -i delete qos high
!  Error with request: Job(s) active, cancel job(s) before remove
! JobID = 1 C = lab A = physics U = <user> Q = high
? 1
