# Open OnDemand pipes a script in, exports nothing, and names the cluster in every command.
$ US=$'\x1f' RS=$'\x1e'; show() { tr "$US$RS" '|^'; }
$ printf '#!/bin/bash\necho ${SECRET-unset}\n' >script
$ SECRET=1 sbatch -H --no-requeue -D "$PWD" -J 'sys/dashboard/jupyter' -o "$PWD/output.log" -p debug -A chem -t 00:10:00 -n 2 --export NONE --parsable -M lab <script
  1;lab
$ fields=$(printf "%s:$US," Account JobID BatchHost MinCpus MinTmpDisk NumCPUs NumNodes Feature OverSubscribe ArrayJobID Name Comment TimeLimit \
>   MinMemory ReqNodes NodeList Command Contiguous QOS Partition Reason StateCompact State Reservation Licenses CoreSpec ExcNodes Nice SCT WorkDir tres-alloc tres-per-node)
$ squeue --all --states=all --noconvert -O "$fields" -j 1 -M lab | show
  CLUSTER: lab
  ACCOUNT|JOBID|EXEC_HOST|MIN_CPUS|MIN_TMP_DISK|CPUS|NODES|FEATURES|OVER_SUBSCRIBE|ARRAY_JOB_ID|NAME|COMMENT|TIME_LIMIT|MIN_MEMORY|REQ_NODES|NODELIST|COMMAND|CONTIGUOUS|QOS|PARTITION|REASON|ST|STATE|RESERVATION|LICENSES|CORE_SPEC|EXC_NODES|NICE|S:C:T|WORK_DIR|TRES_ALLOC|TRES_PER_NODE|
  chem|1|n/a|1|0|2|1|(null)|NO|1|sys/dashboard/jupyter|(null)|10:00|500M|||(null)|0|normal|debug|JobHeldUser|PD|PENDING|(null)|(null)|N/A||0|*:*:*|<dir>|cpu=2,mem=1000M,node=1,billing=2|N/A|
$ scontrol release 1 -M lab; settle; cat output.log
  unset
$ squeue --all --states=all --noconvert -O "$fields" -u $USER -M lab | show | tail -n 1
  chem|1|node1|1|0|2|1|(null)|NO|1|sys/dashboard/jupyter|(null)|10:00|500M||node1|(null)|0|normal|debug|None|CD|COMPLETED|(null)|(null)|N/A||0|*:*:*|<dir>|cpu=2,mem=1000M,node=1,billing=2|N/A|
$ sacct -P --delimiter "$US" -n --units G --allocations -o JobId,JobName,ReqMem,AllocCPUS,ReqCPUS,Timelimit,State,Partition,Submit,Start,End,ReqTRES -M lab | show
  1|sys/dashboard/jupyter|0.98G|2|2|00:10:00|COMPLETED|debug|YYYY-MM-DDThh:mm:ss|YYYY-MM-DDThh:mm:ss|YYYY-MM-DDThh:mm:ss|billing=2,cpu=2,mem=0.98G,node=1
# This error tells it that a job is over.
$ squeue --all --states=all --noconvert -O JobID -j 99 -M lab
  CLUSTER: lab
! slurm_load_jobs error: Invalid job id specified
? 1
$ scontrol hold 99 -M lab
! Invalid job id specified for job 99
! slurm_suspend error:Invalid job id specified
? 1
# The dashboard's view of the cluster.
$ sinfo -aho %F/%C
  0/4/0/4/0/24/0/24
$ sinfo -ahNO nodehost:100,gres:512,gresused:512,statelong | awk '{ print $2, $3, $4 }'
  gpu:a100:4 gpu:a100:0(IDX:N/A) idle
  gpu:v100:2 gpu:v100:0(IDX:N/A) idle
  (null) (null) idle
  (null) (null) idle
  (null) (null) idle
  (null) (null) idle
$ sinfo -ho "$RS%c$US%f" | show
  ^4|intel
  ^8|amd,a100_40
  ^8|amd
$ scontrol show part -o | grep -oE '\b(PartitionName|AllowAccounts|AllowQos|TRES)=\S*' | paste -d' ' - - - -
  PartitionName=batch AllowAccounts=ALL AllowQos=ALL TRES=cpu=8,mem=16000M,node=2,billing=8
  PartitionName=debug AllowAccounts=ALL AllowQos=ALL TRES=cpu=8,mem=16000M,node=2,billing=8
  PartitionName=gpu AllowAccounts=ALL AllowQos=ALL TRES=cpu=16,mem=32000M,node=2,billing=16,gres/gpu=6
$ sacctmgr -nP show users withassoc format=account,qos where user=$USER cluster=lab | sort
  chem|high,normal,short
  physics|high,normal,short
