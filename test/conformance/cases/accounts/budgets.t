# Every setting of a QOS and of an account, shown back.
$ admin sacctmgr -i add qos all GrpWall=100 GrpTRESMins=cpu=100,mem=2G MaxTRESRunMinsPU=cpu=10 MaxTRESRunMinsPA=cpu=20 GrpJobsAccrue=3 MaxJobsAccruePU=4 MaxJobsAccruePA=5 MinPrioThresh=7 LimitFactor=2 PreemptExemptTime=10 UsageThreshold=0.5 MaxWall=0 Flags=NoDecay,NoReserve,RequiresReservation,EnforceUsageThreshold,UsageFactorSafe
   Adding QOS(s)
    all
   Settings
    Description    = all
    Flags                    = EnforceUsageThreshold,RequiresReservation,NoReserve,NoDecay,UsageFactorSafe
    GrpJobsAccrue            = 3
    GrpTRESMins              = cpu=100,mem=2G
    GrpWall                  = 01:40:00
    MaxJobsAccruePerAccount  = 5
    MaxJobsAccruePerUser     = 4
    MinPrioThresh            = 7
    MaxTRESRUNMinsPerAccount = cpu=20
    MaxTRESRUNMinsPerUser    = cpu=10
    MaxWall                  = 00:00:00
    PreemptExemptTime        = 00:10:00
    UsageThreshold           = 0.5000
    LimitFactor              = 2.0000
$ sacctmgr -P show qos all; sacctmgr -P show qos all format=GrpJobsAccrue,MaxJobsAccruePU,MaxJobsAccruePA,MinPrioThres,LimitFactor
  Name|Priority|GraceTime|Preempt|PreemptExemptTime|PreemptMode|Flags|UsageThres|UsageFactor|GrpTRES|GrpTRESMins|GrpTRESRunMins|GrpJobs|GrpSubmit|GrpWall|MaxTRES|MaxTRESPerNode|MaxTRESMins|MaxWall|MaxTRESPU|MaxJobsPU|MaxSubmitPU|MaxTRESPA|MaxTRESRunMinsPA|MaxTRESRunMinsPU|MaxJobsPA|MaxSubmitPA|MinTRES
  all|0|00:00:00||00:10:00|cluster|EnforceUsageThreshold,RequiresReservation,NoReserve,NoDecay,UsageFactorSafe|0.500000|1.000000||cpu=100,mem=2G||||01:40:00||||00:00:00|||||cpu=20|cpu=10|||
  GrpJobsAccrue|MaxJobsAccruePU|MaxJobsAccruePA|MinPrioThres|LimitFactor
  3|4|5|7|2.000000
$ admin sacctmgr -i add account bio parent=physics GrpWall=100 GrpTRESMins=cpu=100,mem=2G GrpJobsAccrue=3 MaxJobsAccrue=4 Priority=9 Fairshare=parent Comment=Hello
   Adding Account(s)
    bio
   Settings
    Description     = Account Name
    Organization    = Parent/Account Name
   Associations =
    C = lab        A = bio                 
   Settings
    Fairshare     = parent
    GrpJobsAccrue            = 3
    GrpTRESMins   = cpu=100,mem=2G
    GrpWall       = 01:40:00
    MaxJobsPrioAcc= 4
    Parent        = physics
    Priority      = 9
    Comment       = hello
$ sacctmgr -P show assoc account=bio; sshare -P -A bio -o account,rawshares,grptresmins
  Cluster|Account|User|Partition|Share|Priority|GrpJobs|GrpTRES|GrpSubmit|GrpWall|GrpTRESMins|MaxJobs|MaxTRES|MaxTRESPerNode|MaxSubmit|MaxWall|MaxTRESMins|QOS|Def QOS|GrpTRESRunMins
  lab|bio|||parent|9||||01:40:00|cpu=100,mem=2G|||||||normal||
  Account|RawShares|GrpTRESMins
  bio|parent|cpu=100,mem=2048
$ admin sacctmgr -i add qos none MaxJobs=-1 GrpTRES=cpu=-1 Priority=-1 UsageFactor=-1 GrpJobs=many
   Adding QOS(s)
    none
   Settings
    Description    = none
    GrpTRES                  = cpu=NONE
    MaxJobsPerUser = NONE
    Priority                 = NONE
    UsageFactor              = NONE
! sacctmgr: error: Invalid value for GrpJobs (many)
$ admin sacctmgr -i modify qos none set GrpJobs+=1
!  Invalid operator '+=' in GrpJobs+=1
? 1
$ admin sacctmgr -i modify qos none set Preempt=none
! sacctmgr: error: QOS Preemption loop detected
!  Error with request: QOS Preemption loop detected
? 1
# Their reasons.
$ limit() { admin sacctmgr -i modify "$@" >/dev/null; }
$ why() { id=$(sbatch --parsable "$@" --wrap true); eventually "squeue -h -j $id -o %r | grep -v None"; squeue -h -j $id -o %r; scancel $id; }
$ limit qos high set GrpWall=0; why -q high
  QOSGrpWallLimit
$ limit qos high set GrpWall=-1 GrpTRESMins=mem=0; why -q high
  QOSGrpMemoryMinutes
$ limit qos high set GrpTRESMins=mem=-1 MaxTRESRunMinsPU=node=5; why -q high
  MaxNodeRunMinsPerUser
$ limit qos high set MaxTRESRunMinsPU=node=-1 MaxTRESPU=billing=1; why -q high -c 2
  QOSMaxBillingPerUser
$ limit qos high set MaxTRESPU=billing=-1 MaxWall=0; why -q high
  QOSMaxWallDurationPerJobLimit
$ limit qos high set MaxWall=-1 LimitFactor=2; limit account chem set MaxTRES=cpu=1; why -q high -A chem -c 3; srun -q high -A chem -c 2 echo doubled
  AssocMaxCpuPerJobLimit
  doubled
# A QOS that denies refuses what could never fit, and shortens a job that has no time limit.
$ limit qos high set Flags=DenyOnLimit GrpTRESMins=cpu=4; sbatch -q high -t 5 --wrap true
! sbatch: error: QOSGrpCPUMinutesLimit
! sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
? 1
$ id=$(sbatch --parsable -H -q high -p gpu -c 2 --wrap true); squeue -h -j $id -o %l
  2:00
$ limit qos high set Flags=RequiresReservation; sbatch -q high --wrap true
! sbatch: error: Batch job submission failed: Invalid qos specification
? 1
# A cluster's defaults hold no budget.
$ admin sacctmgr -i modify cluster lab set GrpCPUMins=5
! GrpTRESMins is not a valid option for the root association of a cluster.
? 1
# A job cannot be moved into a QOS that is full, and has its QOS's own name once it runs.
$ for q in short short short normal; do id=$(sbatch --parsable -H -t 5 -q $q --wrap true); done; scontrol update job $id qos=short 2>&1 | sed 's/[0-9]*$//'
  Job violates accounting/QOS policy (job submit limit, user's size and/or time limits) for job 
$ limit qos high set Flags=-1 GrpTRESMins=cpu=-1; srun -q HIGH printenv SLURM_JOB_QOS; srun -q normal,high printenv SLURM_JOB_QOS
  high
  high
# The components of a job count together.
$ limit qos high set MaxTRESPU=cpu=3; sbatch -H -q high -c 2 : -q high -c 2 --wrap true
! sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
? 1
