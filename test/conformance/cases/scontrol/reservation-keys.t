$ show() { scontrol show res r | sed 1d | grep -vE '^ *(AllowedPartitions=\(null\) QOS=\(null\)|MaxStartDelay=\(null\))?$'; }
$ try() { admin scontrol create res=r start=now duration=60 "$@" >/dev/null && show && admin scontrol delete res=r; }
# Cores are spread over the nodes, and leave them idle.
$ try users=root corecnt=6; try users=root nodecnt=1 trespernode=cpu=2
     Nodes=node[1-2] NodeCnt=2 CoreCnt=6 Features=(null) PartitionName=batch Flags=
       NodeName=node1 CoreIDs=0-3
       NodeName=node2 CoreIDs=0-1
     TRES=cpu=6
     Users=root Groups=(null) Accounts=(null) Licenses=(null) State=ACTIVE BurstBuffer=(null)
     Nodes=node1 NodeCnt=1 CoreCnt=2 Features=(null) PartitionName=batch Flags=
       NodeName=node1 CoreIDs=0-1
     TRES=cpu=2
     Users=root Groups=(null) Accounts=(null) Licenses=(null) State=ACTIVE BurstBuffer=(null)
$ admin scontrol create res=part start=now duration=60 users=root nodes=node1 corecnt=2; sinfo -h -p batch -o '%N %t'
  Reservation created: part
  node[1-2] idle
$ try users=root nodes=node1 corecnt=1; try users=root nodes=node1; admin scontrol delete res=part
     Nodes=node1 NodeCnt=1 CoreCnt=1 Features=(null) PartitionName=batch Flags=SPEC_NODES
       NodeName=node1 CoreIDs=2
     TRES=cpu=1
     Users=root Groups=(null) Accounts=(null) Licenses=(null) State=ACTIVE BurstBuffer=(null)
     Nodes=node1 NodeCnt=1 CoreCnt=4 Features=(null) PartitionName=(null) Flags=SPEC_NODES
     TRES=cpu=4
     Users=root Groups=(null) Accounts=(null) Licenses=(null) State=ACTIVE BurstBuffer=(null)
# Nodes by partition and by feature.
$ try qos=high partition=gpu; try groups=root partition=gpu nodecnt=1 features=a100_40 comment=class maxstartdelay=5
     Nodes=gpu[1-2] NodeCnt=2 CoreCnt=16 Features=(null) PartitionName=gpu Flags=SPEC_NODES,PART_NODES
     TRES=cpu=16
     AllowedPartitions=(null) QOS=high
     Users=(null) Groups=(null) Accounts=(null) Licenses=(null) State=ACTIVE BurstBuffer=(null)
     Nodes=gpu1 NodeCnt=1 CoreCnt=8 Features=a100_40 PartitionName=gpu Flags=
     TRES=cpu=8
     Users=(null) Groups=root Accounts=(null) Licenses=(null) State=ACTIVE BurstBuffer=(null)
     MaxStartDelay=00:05:00
     Comment=class
$ try users=root nodecnt=1 features=amd
! Error creating the reservation: Requested node configuration is not available
? 1
$ try accounts=-chem licenses=matlab flags=license_only; try users=root licenses=matlab
     Nodes=(null) NodeCnt=0 CoreCnt=0 Features=(null) PartitionName=(null) Flags=ANY_NODES
     TRES=(null)
     Users=(null) Groups=(null) Accounts=-chem Licenses=matlab:1 State=ACTIVE BurstBuffer=(null)
! Error creating the reservation: Invalid node name specified
? 1
# Mistakes.
$ for key in groups=root users=root end=now+2hours flags=daily,weekly flags=spec_nodes flags=part_nodes flags=replace nodecnt=1,1 bare start=x; do try users=root nodes=node1 $key; done
! scontrol: error: Users and Groups are mutually exclusive.  You can have one or the other, but not both.  No reservation created.
! scontrol: error: Parameter users=root specified more than once
! scontrol: error: StartTime + Duration does not equal EndTime.  No reservation created.
! scontrol: error: Reservation has multiple reoccurring flags. Please specify only one reoccurring flag
! Error creating the reservation: Requested operation not supported on this system
! scontrol: error: Error parsing flags spec_nodes.  No reservation created.
! scontrol: error: PART_NODES flag requires specifying a Partition and ALL nodes.  No reservation created.
! scontrol: error: REPLACE or REPLACE_DOWN flags should be used with the NodeCnt reservation option; do not specify Nodes
! Error creating the reservation: Invalid node name specified
! scontrol: error: Using a comma separated array for NodeCnt is no longer valid.
! scontrol: error: Misformatted parameter 'bare', most options have a parameter after '='.  No reservation created.
! Invalid time specification (pos=0): x
! scontrol: error: Invalid start time start=x.  No reservation created.
? 1
$ try nodes=nothing; try users=nobody-at-all nodes=node1
! scontrol: error: Either Users/Groups, AllowedPartitions, QOS and/or Accounts must be specified.  No reservation created.
! Error creating the reservation: Unspecified error
? 1
# Changes.
$ admin scontrol create res=r start=2035-01-01T10:00 duration=60 accounts=chem nodes=node1
  Reservation created: r
$ change() { admin scontrol update res=r "$@" >/dev/null && SLURM_TIME_FORMAT=%d-%H scontrol -o show res r | grep -oE '\b(StartTime|EndTime|Nodes|Flags|Accounts)=[^ ]*' | paste -sd' '; }
$ change nodes=+gpu1,-node1 accounts=+physics; change start=2035-01-01T12:00; change start=2035-01-01T08:00
  StartTime=01-10 EndTime=01-11 Nodes=gpu1 Flags=SPEC_NODES Accounts=chem,physics
  StartTime=01-12 EndTime=01-13 Nodes=gpu1 Flags=SPEC_NODES Accounts=chem,physics
  StartTime=01-08 EndTime=01-09 Nodes=gpu1 Flags=SPEC_NODES Accounts=chem,physics
$ change skip; change flags=daily; change skip
  StartTime=01-08 EndTime=01-09 Nodes=gpu1 Flags=DAILY,SPEC_NODES Accounts=chem,physics
  StartTime=02-08 EndTime=02-09 Nodes=gpu1 Flags=DAILY,SPEC_NODES Accounts=chem,physics
! slurm_update error: Reservation given is not skipable, try deleting instead
$ change accounts=; change corecnt=2; change duration-=5000
! slurm_update error: Reservation request lacks users, groups or accounts
! scontrol: error: Updating core/node TRES not supported for core-based reservations
! slurm_update error: Core-based reservation can not be updated
! slurm_update error: Invalid time specified
? 1
