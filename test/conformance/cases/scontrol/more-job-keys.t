$ sbatch -H -t 60 --wrap true
  Submitted batch job 1
$ try() { scontrol update job=1 "$1" && scontrol show job 1 | grep -oE "\b($2)=[^ ]*"; }
$ try TimeMin=5 TimeMin
  TimeMin=00:05:00
$ try TimeMin=500 TimeMin
! Invalid time-min specification (exceeds job's time or other limits) for job 1
? 1
$ try Nice Nice
  Nice=100
$ try Extra=more Extra
  Extra=more
$ try Prefer=intel Prefer
  Prefer=intel
$ try DelayBoot=5 DelayBoot
  DelayBoot=00:05:00
$ try StdErr=errors StdErr
  StdErr=<dir>/errors
$ try WorkDir=/tmp 'WorkDir|StdOut'
  WorkDir=/tmp
  StdOut=/tmp/slurm-1.out
$ try MinMemoryCPU=100 'MinMemory[A-Za-z]*'
  MinMemoryCPU=100M
$ try MinMemoryCPU=1G MinMemoryCPU
! scontrol: error: Invalid MinMemoryCPU value: 1G
? 1
$ try MailType=ALL MailType
  MailType=INVALID_DEPEND,BEGIN,END,FAIL,REQUEUE,STAGE_OUT
$ try MailType=sometimes MailType
! Invalid MailType: sometimes
? 1
$ try Licenses=matlab:9 Licenses
! Invalid license specification for job 1
? 1
$ try Gres=nothing:1 TresPerNode
! Invalid generic resource (gres) specification for job 1
? 1
$ try ReservationName=nothing Reservation
! Requested reservation is invalid for job 1
? 1
$ try Account= Account
! Invalid account or account/partition combination specified for job 1
? 1
$ try Deadline=2001-01-01 Deadline
! Invalid time specified for job 1
? 1
$ try StartTime=x StartTime
! Invalid time specification (pos=0): x
! No changes specified
? 1
$ try EndTime=now+1day EndTime
! Job is not running for job 1
? 1
$ try Priority=100 Priority
! Job is in held state, pending scheduler release for job 1
? 1
$ try Comment+=x Comment
! scontrol: error: Option Comment+=x does not accept [+|-]= syntax
? 1
$ try NumNodes=0 NumNodes
! Node count specification invalid for job 1
? 1
# Keys may be shortened, each so far and no further.
$ try timel=20 TimeLimit
  TimeLimit=00:20:00
$ try time=20 TimeLimit
! Update of this parameter is not supported: time=20
! Request aborted
? 1
$ scontrol update job=1 partition=gpu gres=gpu:1 timelimit=30 timelimit+=5; squeue -h -o '%P %b %l'
  gpu gres/gpu:1 25:00
# A running job, and its steps.
$ sbatch -o out --wrap 'srun gate go'; eventually 'scontrol show step 2.0'
  Submitted batch job 2
$ scontrol update stepid=2.0 timelimit=5; scontrol show step 2.0 | grep -o 'TimeLimit=.*'
  TimeLimit=00:05:00
$ scontrol update stepid=2.9 timelimit=5
! slurm_update error: Invalid job id specified
? 1
$ scontrol update job=2 stdout=elsewhere
! Job is no longer pending execution for job 2
? 1
$ scontrol update job=2 endtime=2001-01-01
! Invalid time specified for job 2
? 1
$ scontrol notify 2 hello there; eventually 'grep hello out'; cat out
  [YYYY-MM-DDThh:mm:ss.fff] error: hello there
$ scontrol notify 1 hello
! job notify failure: Requested operation is presently disabled
? 1
$ scontrol notify 99 hello
! job notify failure: Invalid job id specified
? 1
$ scontrol wait_job 2
! scontrol: Nodes are ready for job 2
$ scontrol wait_job 99
! scontrol: Problem running job 99
? 1
$ scontrol show resources 2
  Node=node1 AbstractCores=0x1 Memory=500
$ scontrol show resources 1
! scontrol: error: JobId=1 not running
? 1
$ scontrol pidinfo 1
! Failed to locate job for requested pid
? 1
$ admin scontrol suspend 2; squeue -h -j 2 -o '%t %Q'; admin scontrol resume 2; squeue -h -j 2 -o '%t %Q'
  S 0
  R 1
$ scancel 2; eventually '! scontrol completing | grep .'
# Commands may come from standard input.
$ printf 'oneliner\nshow lic\n\nbogus\nquit\nping\n' | scontrol
  scontrol: oneliner
  scontrol: show lic
  LicenseName=matlab Total=2 Used=0 Free=2 Reserved=0 Remote=no
  scontrol: 
  scontrol: bogus
  scontrol: quit
! invalid keyword: bogus
? 1
# A range among padded numbers stays together when sorted.
$ scontrol show hostlistsorted 'n[03,1-3,9-11]'
  n[1-3,9-11,03]
