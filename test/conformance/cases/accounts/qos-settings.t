# Every setting is shown back, in Slurm's order and not in that typed.
$ admin sacctmgr -i add qos a,B Description="Two Words" Priority=5 GraceTime=90 UsageFactor=2.5 Flags=DenyOnLimit GrpJobs=1 GrpSubmit=2 GrpTRES=cpu=4,mem=2G,gres/gpu=1,node=2 MaxTRES=cpu=2 MaxTRESPerNode=mem=1500 MaxTRESPU=cpu=1 MaxTRESPA=cpu=7 MinTRES=cpu=1 MaxJobsPU=3 MaxJobsPA=4 MaxSubmitJobsPU=5 MaxSubmitJobsPA=6 MaxWall=1-0 Preempt=short,high PreemptMode=requeue
   Adding QOS(s)
    a
    b
   Settings
    Description    = two words
    Flags                    = DenyOnLimit
    GraceTime                = 90
    GrpJobs                  = 1
    GrpSubmitJobs            = 2
    GrpTRES                  = cpu=4,gres/gpu=1,mem=2G,node=2
    MaxJobsPerAccount        = 4
    MaxJobsPerUser = 3
    MaxSubmitJobsPerAccount  = 6
    MaxSubmitJobsPerUser     = 5
    MaxTRESPerAccount        = cpu=7
    MaxTRESPerJob            = cpu=2
    MaxTRESPerNode           = mem=1500M
    MaxTRESPerUser           = cpu=1
    MinTRESPerJob            = cpu=1
    MaxWall                  = 1-00:00:00
    Preempt                  = high,short
    PreemptMode              = REQUEUE
    Priority                 = 5
    UsageFactor              = 2.5000
$ sacctmgr -nP show qos a
  a|5|00:01:30|high,short||requeue|DenyOnLimit||2.500000|cpu=4,gres/gpu=1,mem=2G,node=2|||1|2||cpu=2|mem=1500M||1-00:00:00|cpu=1|3|5|cpu=7|||4|6|cpu=1
# The older names are parts of a TRES.
$ admin sacctmgr -i add qos c MaxCpusPerUser=4 GrpCpus=3 GrpNodes=1 GrpMem=100 MaxNodes=2 maxjobs=3 maxsubmit=4 MaxWall=-1
   Adding QOS(s)
    c
   Settings
    Description    = c
    GrpTRES                  = cpu=3,mem=100M,node=1
    MaxJobsPerUser = 3
    MaxSubmitJobsPerUser     = 4
    MaxTRESPerJob            = node=2
    MaxTRESPerUser           = cpu=4
    MaxWall                  = NONE
$ sacctmgr show qos c format=name,descr,grpcpus,grpmem,grpnodes,maxcpuspu,maxnodes,maxjobs,maxsubmit
        Name                Descr  GrpCPUs  GrpMem GrpNodes MaxCPUsPU MaxNodes MaxJobs MaxSubmit 
  ---------- -------------------- -------- ------- -------- --------- -------- ------- --------- 
           c                    c        3     100        1         4        2       3         4 
$ admin sacctmgr -i modify qos a set flags-=denyonlimit preempt-=high grptres=mem=-1; sacctmgr -nP show qos a format=flags,preempt,grptres
   Modified qos...
    a
  |short|cpu=4,gres/gpu=1,node=2
# Without -i, a change is shown and then asked about.
$ echo n | admin sacctmgr delete qos b; echo y | admin sacctmgr delete qos c
   Deleting QOS(s)...
    b
  Would you like to commit changes? (You have 30 seconds to decide)
  (N/y): 
   Changes Discarded
   Deleting QOS(s)...
    c
  Would you like to commit changes? (You have 30 seconds to decide)
  (N/y): 
# Without a subcommand, they are read from the input.
$ printf 'show qos format=name\nbogus\nquit\n' | sacctmgr -nP
  sacctmgr: show qos format=name
  normal
  high
  short
  a
  b
  sacctmgr: bogus
  sacctmgr: quit
! invalid keyword: bogus
? 1
# Mistakes.
$ admin sacctmgr -i add qos e maxwall=x
!  Bad MaxWall time format: maxwall=x
? 1
$ admin sacctmgr -i add qos e flags=x
   Unknown QOS flag used in:
    'x'
   Valid QOS flags are
    'DenyOnLimit,EnforceUsageThreshold,PartitionMinNodes,PartitionMaxNodes,PartitionTimeLimit,RequiresReservation,OverPartQOS,NoReserve,NoDecay,Relative,UsageFactorSafe'
? 1
$ admin sacctmgr -i add qos e maxtres=gres/foo=1
! sacctmgr: error: slurmdb_format_tres_str: no TRES known by type gres/foo
? 1
$ admin sacctmgr -i add qos e maxtres=cpu
! sacctmgr: error: slurmdb_format_tres_str: no TRES id found for cpu
? 1
$ admin sacctmgr -i add qos e preempt=x
! sacctmgr: error: You gave a bad qos 'x'. Valid QOS's are normal,high,short,a,b
? 1
$ admin sacctmgr -i add qos e preemptmode=x
!  Bad Preempt Mode given: preemptmode=x
? 1
$ admin sacctmgr -i add qos
!  Need name of qos to add.
? 1
$ sacctmgr show tres type=gres
      Type            Name     ID 
  -------- --------------- ------ 
      gres             gpu   1001 
      gres          gpumem   1002 
      gres         gpuutil   1003 
