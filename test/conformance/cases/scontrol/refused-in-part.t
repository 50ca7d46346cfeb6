# A partition takes the other settings when one is refused.
$ show() { scontrol show partition debug | grep -oE '\b(LLN|QoS|Nodes|GraceTime|MaxNodes)=[^ ]*' | paste -sd' '; }
$ admin scontrol update partition=debug QoS=nothing LLN=yes; show
  QoS=N/A GraceTime=0 MaxNodes=1 LLN=YES Nodes=node[1-2]
! slurm_update error: Invalid qos specification
$ admin scontrol update partition=debug MaxNodes=many GraceTime=5; show
  QoS=N/A GraceTime=5 MaxNodes=1 LLN=YES Nodes=node[1-2]
! scontrol: error: Invalid numeric value "many" for MaxNodes.
$ admin scontrol update partition=debug Nodes=nothing LLN=no; show
  QoS=N/A GraceTime=5 MaxNodes=1 LLN=NO Nodes=node[1-2]
! slurm_update error: Invalid node name specified
# After a refused update of a job, ReqTRES is as it was.
$ sbatch -Q -H --wrap true; scontrol update job=1 NumNodes=2 Features=nothing; scontrol show job 1 | grep -oE '(NumNodes|NumCPUs|ReqTRES)=[^ ]*'
  NumNodes=2-2
  NumCPUs=2
  ReqTRES=cpu=1,mem=500M,node=1,billing=1
! Invalid feature specification for job 1
# A job without a limit of its own takes the shortest of its new partitions.
$ sbatch -Q -H -p gpu --wrap true; scontrol update job=2 Partition=batch,debug; squeue -h -j 2 -o '%P %l'
  batch,debug 30:00
# Tasks that were cancelled together answer together, and take a throttle without a word.
$ sbatch -Q -H -a 1-4 --wrap true; scancel 3; scontrol update job=3 ArrayTaskThrottle=2; scontrol hold '3_[2-3]'; scancel -v 3_2
! 3_[1-4]: Job has already finished
! scancel: Terminating job 3_2
! scancel: error: Kill job error on job id 3_2: Job/step already completing or completed
