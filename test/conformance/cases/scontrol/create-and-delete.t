$ admin scontrol create partitionname=new nodes=gpu1,node2 maxtime=5 prioritytier=3 defmempercpu=100 maxmempernode=500 denyaccounts=chem denyqos=high qos=short oversubscribe=exclusive gracetime=5 minnodes=2 maxcpuspernode=2
$ scontrol show partition new
  PartitionName=new
     AllowGroups=ALL DenyAccounts=chem DenyQos=high
     AllocNodes=ALL Default=NO QoS=short
     DefaultTime=NONE DisableRootJobs=NO Exclusive=NODE GraceTime=5 Hidden=NO
     MaxNodes=UNLIMITED MaxTime=00:05:00 MinNodes=2 LLN=NO MaxCPUsPerNode=2 MaxCPUsPerSocket=UNLIMITED
     Nodes=gpu1,node2
     PriorityJobFactor=1 PriorityTier=3 RootOnly=NO ReqResv=NO OverSubscribe=NO
     OverTimeLimit=NONE PreemptMode=OFF
     State=UP TotalCPUs=12 TotalNodes=2 SelectTypeParameters=NONE
     JobDefaults=(null)
     DefMemPerCPU=100 MaxMemPerNode=500
     TRES=cpu=12,mem=24000M,node=2,billing=12,gres/gpu=4
  
$ admin scontrol create partitionname=new
! Error creating the partition: Invalid partition name specified
? 1
$ admin scontrol create partitionname=empty; scontrol show partition empty | grep -E ' Nodes|TRES|Total'
     Nodes=(null)
     State=UP TotalCPUs=0 TotalNodes=0 SelectTypeParameters=NONE
     TRES=(null)
$ change() { admin scontrol update partition=empty "$@"; }
$ change nodes+=gpu2; change nodes+=node1; change nodes-=gpu2; sinfo -h -p empty -o %N
  node1
$ change nodes=nowhere
! slurm_update error: Invalid node name specified
? 1
$ change maxnodes=x
! scontrol: error: Invalid numeric value "x" for MaxNodes.
? 1
$ change default=x
! scontrol: error: Invalid input: default=x
! scontrol: error: Acceptable Default values are YES and NO
? 1
$ change qos=nothing
! slurm_update error: Invalid qos specification
? 1
$ change preemptmode=x
! scontrol: error: Invalid input: preemptmode=x
? 1
$ change oversubscribe=x
! scontrol: error: Invalid input: oversubscribe=x
! scontrol: error: Acceptable OverSubscribe values are NO, EXCLUSIVE, YES:#, and FORCE:#
? 1
$ change
! scontrol: error: No changes specified
? 1
$ sbatch -H -p empty --wrap true; admin scontrol delete partition=empty
  Submitted batch job 1
! delete_partition partition=empty: Partition is in use
? 1
$ scancel 1; settle; admin scontrol delete partition empty; admin scontrol delete partition=empty
! delete_partition partition=empty: Invalid partition name specified
? 1
$ admin scontrol delete x=y
! Invalid deletion entity: x=y
? 1
$ admin scontrol create x=y
! scontrol: error: Invalid creation entity: x=y
? 1
$ admin scontrol delete
! too few arguments for delete keyword
? 1
# Nodes.
$ admin scontrol update node=node2 weight=5 extra=note; sinfo -h -n node2 -p batch -O Weight:3,Extra:
  5  note
$ admin scontrol update node=node2 weight=x
! scontrol: error: Invalid value weight=x for Weight
? 1
$ admin scontrol update node=node2 availablefeatures=other
! slurm_update error: Active features not subset of available features
? 1
$ admin scontrol update node=node2 availablefeatures=intel,fast activefeatures=intel,fast; sinfo -h -n node2 -p batch -o %f
  intel,fast
$ admin scontrol update node=node2 gres=gpu:1
! slurm_update error: Invalid generic resource (gres) specification
? 1
$ admin scontrol update node=node2
! No changes specified
? 1
# Reservations of licences, and of a number of nodes.
$ admin scontrol create res starttime=now duration=5 accounts=chem licenses=matlab:1 flags=license_only
  Reservation created: chem_1
$ admin scontrol create res=two starttime=now endtime=now+1hour accounts=chem nodecnt=1 partition=gpu flags=overlap
  Reservation created: two
$ scontrol -o show res | grep -oE '\b(ReservationName|Nodes|NodeCnt|PartitionName|Flags|TRES|Licenses)=[^ ]*' | paste -sd' '; scontrol show lic
  ReservationName=chem_1 Nodes=(null) NodeCnt=0 PartitionName=(null) Flags=ANY_NODES TRES=(null) Licenses=matlab:1 ReservationName=two Nodes=gpu1 NodeCnt=1 PartitionName=gpu Flags=OVERLAP TRES=cpu=8 Licenses=(null)
  LicenseName=matlab
      Total=2 Used=0 Free=2 Reserved=1 Remote=no
$ change() { admin scontrol update res=two "$@"; }
$ change accounts+=physics; change flags+=maint; change duration=30; scontrol show res two | grep -oE '\b(Duration|Flags|Accounts)=[^ ]*'
  Reservation updated.
  Reservation updated.
  Reservation updated.
  Duration=00:30:00
  Flags=MAINT,OVERLAP
  Accounts=chem,physics
$ change accounts=nothing
! slurm_update error: Invalid account or account/partition combination specified
? 1
$ change users=no-such-user
! slurm_update error: Invalid user id
? 1
$ change flags=bad
! scontrol: error: Error parsing flags bad.  No reservation update.
? 1
$ change duration=x
! scontrol: error: Invalid duration duration=x.  No reservation update.
? 1
$ change colour=red
! scontrol: error: Unknown parameter colour=red.  No reservation update.
? 1
$ admin scontrol update res=nothing duration=4
! slurm_update error: Requested reservation is invalid
? 1
$ admin scontrol create res starttime=now duration=5 accounts=chem
! scontrol: error: CoreCnt, Nodes, NodeCnt, TRES or Watts must be specified.  No reservation created.
? 1
$ admin scontrol create res starttime=now duration=5 accounts=chem nodecnt=9
  Note, unless nodes are directly requested a reservation must exist in a single partition.
  If no partition is requested the default partition is assumed.
! Error creating the reservation: Requested nodes are busy
? 1
$ admin scontrol create res starttime=2001-01-01 duration=5 accounts=chem nodecnt=1
! Error creating the reservation: Invalid time specified
? 1
$ sbatch -w node1 --wrap 'gate go'; await 2 RUNNING; admin scontrol create res starttime=now duration=5 accounts=chem nodes=node1
  Submitted batch job 2
! Error creating the reservation: Requested nodes are busy
? 1
