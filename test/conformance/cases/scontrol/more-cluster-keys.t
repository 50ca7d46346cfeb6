$ words() { scontrol -a show partition debug | tr ' ' '\n'; }
$ try() { words >before; admin scontrol update partition=debug "$@"; words | grep -vxFf before | paste -sd' '; }
$ try LLN=yes RootOnly=yes ReqResv=yes DisableRootJobs=yes Exclusive=user AllocNodes=node1 Alternate=batch OverTimeLimit=5 MaxCPUsPerSocket=2 MaxNodes=1k
  AllocNodes=node1 Alternate=batch DisableRootJobs=YES Exclusive=USER MaxNodes=1024 LLN=YES MaxCPUsPerSocket=2 RootOnly=YES ReqResv=YES OverTimeLimit=5
$ try AllowGroups=root; sinfo -h -p debug -o '%P %r %g %S'
  AllowGroups=root
  debug yes root node1
$ try Nodes=+gpu1,-node1; try DefaultTime=5:00:00
  Nodes=gpu1,node2 TotalCPUs=12 TRES=cpu=12,mem=24000M,node=2,billing=12,gres/gpu=4
  
$ for key in AllowQos=nothing DefMemPerCPU=1G PriorityTier=70000 Exclusive=yes PreemptMode=gang Nodes=+gpu2,node1 bare; do try $key; done
  
  
  
  
  
  
  
! slurm_update error: Invalid qos specification
! scontrol: error: Invalid DefMemPerCPU value: 1G
! scontrol: error: Invalid PriorityTier value: 70000
! scontrol: error: Invalid input: Exclusive=yes
! scontrol: error: Acceptable Exclusive values are NO, NODE, USER, TOPO
! scontrol: error: PreemptMode=GANG is a cluster-wide option and cannot be set at partition level
! slurm_update error: Invalid node name specified
! scontrol: error: Invalid input: bare  Request aborted
$ admin scontrol create partition=default
! scontrol: error: PartitionName cannot be "DEFAULT".
? 1
$ admin scontrol delete partition
! scontrol: error: Proper format is 'delete <ENTITY>=<ID>' or 'delete <ENTITY> <ID>'
? 1
# A node that is expected to fail takes no job, and counts as idle.
$ admin scontrol update node=node1 state=fail reason='"old disk"'; sinfo -h -R -o '%N %t %T %E %F'; scontrol show node node1 | grep -o 'State=[^ ]*'; srun hostname
  node1 fail fail old disk 0/1/0/1
  State=IDLE+FAIL
  node2
$ sinfo -h -t idle+fail -o %N; sinfo -M lab -h -p gpu -o %V
  node1
  lab
# The nodes that exist are changed, whatever becomes of the others.
$ admin scontrol update node=node2,nothing comment=x; sinfo -h -n node2 -O comment:1
  x
! slurm_update error: Invalid node name specified
$ admin scontrol update node=gpu1 activefeatures=a100_40; sinfo -h -n gpu1 -o '%f %b'
  amd,a100_40 a100_40
$ admin scontrol update node=gpu1 features+=more
! Update of this parameter is not supported: features+=more
! Request aborted
? 1
$ admin scontrol update node=gpu1 state=power_down
! slurm_update error: Invalid power action
? 1
$ scontrol show hostlistsorted 'n[011-11,10,100-101,08,9-12]'
  n[9-12,08,10,011,100-101]
