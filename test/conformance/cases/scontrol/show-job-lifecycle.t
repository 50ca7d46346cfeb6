$ keys() { scontrol show job $1 | grep -oE "(^| )($2)=[^ ]*" | tr -d ' ' | paste -sd' '; }
$ all='JobState|Reason|Restarts|ExitCode|NodeList|BatchHost|NumNodes|NumTasks|AllocTRES|StartTime|EndTime|EligibleTime|LicensesAlloc'
# Cancelled before it started.
$ sbatch -H --wrap true; scancel 1; keys 1 "$all"
  Submitted batch job 1
  JobState=CANCELLED Reason=JobHeldUser Restarts=0 ExitCode=0:0 EligibleTime=Unknown StartTime=YYYY-MM-DDThh:mm:ss EndTime=YYYY-MM-DDThh:mm:ss NodeList= NumNodes=1 NumTasks=N/A AllocTRES=(null) LicensesAlloc=(null)
# Waiting for its begin time, then held as well.
$ sbatch -b now+1hour --wrap true; reason 2 BeginTime; keys 2 "$all"
  Submitted batch job 2
  JobState=PENDING Reason=BeginTime Restarts=0 ExitCode=0:0 EligibleTime=YYYY-MM-DDThh:mm:ss StartTime=YYYY-MM-DDThh:mm:ss EndTime=YYYY-MM-DDThh:mm:ss NodeList= NumNodes=1 NumTasks=1 AllocTRES=(null) LicensesAlloc=(null)
$ scontrol hold 2; keys 2 "$all"; scancel 2
  JobState=PENDING Reason=JobHeldUser Restarts=0 ExitCode=0:0 EligibleTime=YYYY-MM-DDThh:mm:ss StartTime=YYYY-MM-DDThh:mm:ss EndTime=YYYY-MM-DDThh:mm:ss NodeList= NumNodes=1 NumTasks=1 AllocTRES=(null) LicensesAlloc=(null)
# Held while it runs, then requeued.
$ sbatch -L matlab:1 --wrap 'touch up; gate go'; eventually 'test -e up'; keys 3 "$all"
  Submitted batch job 3
  JobState=RUNNING Reason=None Restarts=0 ExitCode=0:0 EligibleTime=YYYY-MM-DDThh:mm:ss StartTime=YYYY-MM-DDThh:mm:ss EndTime=YYYY-MM-DDThh:mm:ss NodeList=node1 BatchHost=node1 NumNodes=1 NumTasks=1 AllocTRES=cpu=1,mem=500M,node=1,billing=1 LicensesAlloc=matlab:1
$ scontrol hold 3; keys 3 'JobState|Reason|Priority'; scontrol release 3; keys 3 'JobState|Reason|Priority'
  Priority=0 JobState=RUNNING Reason=JobHeldUser
  Priority=1 JobState=RUNNING Reason=None
$ scontrol requeuehold 3; await 3 PENDING; keys 3 'JobState|Reason|Restarts|NodeList|NumNodes|Priority'; scancel 3
  Priority=0 JobState=PENDING Reason=job_requeued_in_held_state Restarts=1 NodeList= NumNodes=1
# The job of salloc, and of a reservation.
$ salloc -Q -n 2 sh -c 'scontrol show job $SLURM_JOB_ID' | grep -E 'JobName|BatchFlag|Std|BatchHost|NumNodes'
  JobId=4 JobName=interactive
     Requeue=1 Restarts=0 BatchFlag=0 Reboot=0 ExitCode=0:0
     BatchHost=node1
     NumNodes=1 NumCPUs=2 NumTasks=2 CPUs/Task=1 ReqB:S:C:T=0:0:*:*
$ admin scontrol create res=r starttime=now duration=60 nodes=node2 accounts=physics; sbatch -H --reservation=r --prefer=intel -C intel --wrap true; scontrol show job 5 | sed -n '/Features/,/OverSub/p'
  Reservation created: r
  Submitted batch job 5
     Features=intel DelayBoot=00:00:00
     Prefer=intel
     Reservation=r
     OverSubscribe=NO Exclusive=NO Contiguous=0 Licenses=(null) LicensesAlloc=(null) Network=(null)
$ admin scontrol delete res=r
! delete_reservation res=r: Requested reservation is in use
? 1
$ scontrol update job=5 reservation=; keys 5 Reservation; admin scontrol delete res=r; scancel 5
  
# A node that goes down requeues its job.
$ sbatch -w node1 --wrap 'touch up2; gate go'; eventually 'test -e up2'; admin scontrol update node=node1 state=down reason=x; await 6 PENDING; keys 6 'JobState|Restarts'; scancel 6
  Submitted batch job 6
  JobState=PENDING Restarts=1
$ admin scontrol update node=node1 state=drain reason='y z'; scontrol show node node1 | grep -oE 'State=[A-Z+]*' | sed 's/+NOT.*//'; sinfo -h -n node1 -p batch -o '%E %C %F'
  State=DOWN+DRAIN
  y z 0/0/4/4 0/0/1/1
# Other ways to name jobs.
$ sbatch -Q -H --wrap true; sbatch -Q -H -a 1-3 --wrap true
$ scontrol release job=7 2>&1; scontrol hold jobid=8_2; scontrol update jobid=8_1,8_3 comment=odd; squeue -h -r -j 8 -S i -o '%i %k'
  8_1 odd
  8_2 (null)
  8_3 odd
$ scontrol show job 8_1 8_2
! too many arguments for keyword:show
? 1
$ scontrol show job 7.0 | head -1
! scontrol_print_job error: Invalid job id specified
$ scontrol show job '8_[1-2]'
! scontrol_print_job error: Invalid job id specified
? 1
$ scontrol show job=8_3 | head -1 | cut -d' ' -f2-
  ArrayJobId=8 ArrayTaskId=3 JobName=wrap
$ scontrol -Q hold 99
? 1
$ scontrol requeue abc
! Invalid job id specified for job abc
? 1
$ scontrol show step abc
! scontrol: error: scontrol_print_step: slurm_get_job_steps(abc) failed: JobID can not be zero
? 1
$ scontrol show step 8
  Job step 8. not found
? 1
$ scontrol show node 'n['
! unable to parse node list n[
! scontrol: error: hostlist_shift_dims: no hostlist given
? 1
$ scontrol show partition batch,gpu
  Partition batch,gpu not found
? 1
$ scontrol write batch_script
$ scontrol write batch_script 8_2; ls *.sh
  batch script for job 8 written to slurm-8.sh
  slurm-8.sh
$ scontrol update job 8 comment='a=b c'; squeue -h -j 8_1 -o %k
  a=b c
$ scontrol update comment=last job=8; squeue -h -j 8_1 -o %k
  last
$ srun -Q -w node2 sh -c 'scontrol show job $SLURM_JOB_ID' | grep BatchHost
     BatchHost=node2
