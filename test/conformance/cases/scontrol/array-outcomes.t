# Where some tasks of an array refuse, the tasks are listed by what became of them.
$ sbatch -a 1-6%2 --wrap 'gate go'; await 1_1 RUNNING; await 1_2 RUNNING; scancel 1_1; await 1_1 CANCELLED; await 1_3 RUNNING
  Submitted batch job 1
$ scontrol update job=1 account=chem
! 1_[1]: Job has already finished
! 1_[2-3]: Job is no longer pending execution
? 1
$ scontrol update job=1 comment=x
! 1_[1]: Job has already finished
? 1
$ scontrol update job=1_9 comment=x
! 1_[9]: Invalid job id specified
? 1
$ scontrol hold 1
! 1_[1]: Job has already finished
! 1_[2-6]: No error
? 1
$ scontrol release 1
! 1_[1]: Job has already finished
! 1_[2-6]: No error
? 1
$ scontrol hold 1_1
! 1_[1]: Job has already finished
? 1
$ scontrol requeue '1_[4-5]'
! 1_[4-6]: Job is pending execution
? 1
$ admin scontrol suspend 1
! 1_[1]: Job/step already completing or completed
! 1_[2-3]: No error
! 1_[4-6]: Job is pending execution
? 1
$ admin scontrol resume 1
! 1_[1]: Job/step already completing or completed
! 1_[2-3]: No error
! 1_[4-6]: Job is pending execution
? 1
$ scontrol update job=1_4 arraytaskthrottle=3
! 1_[4]: Requested operation not supported on this system (Update of ArrayTaskThrottle is only allowed on ArrayJobId)
? 1
$ squeue -h -r -S i -o '%i %t %a %k'
  1_2 R physics x
  1_3 R physics x
  1_4 PD chem x
  1_5 PD chem x
  1_6 PD chem x
# Jobs may be updated by name.
$ scontrol update jobname=nothing comment=x
! scontrol: error: No jobs with name 'nothing'
? 1
$ sbatch -Q -H -J named --wrap true; scontrol update jobname=named comment=found; squeue -h -n named -o %k
  found
