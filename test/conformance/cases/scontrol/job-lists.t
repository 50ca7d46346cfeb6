$ sbatch -Q -H -a 1-5 --wrap true; sbatch -Q -H -J twin --wrap true; sbatch -Q -J twin --wrap 'exit 3'; await 3 FAILED
# Tasks that an array lacks are named.
$ scontrol hold '1_[4-7]'
! 1_[4-5]: No error
! 1_[6-7]: Invalid job id specified
? 1
$ scontrol update job='1_[4-7]' Comment=x
! 1_[6-7]: Invalid job id specified
? 1
$ scancel -n wrap '1_[5-7]'
! scancel: error: Kill job error on job id 1_6: Invalid job id specified
! scancel: error: Kill job error on job id 1_7: Invalid job id specified
? 1
# The array's own record comes first, and then the newest.
$ scontrol update job=1_2 Comment=x; scontrol show job 1 | grep -o 'ArrayTaskId=[^ ]*'
  ArrayTaskId=1,3
  ArrayTaskId=2
  ArrayTaskId=5
  ArrayTaskId=4
# A list with a bad item is refused whole, and a failed hold ends with the error of its last job.
$ scontrol hold 99,x,2
! Invalid job id specified for job 99,x,2
! slurm_suspend error:Invalid job id specified
? 1
$ scontrol hold 99,2
! Invalid job id specified for job 99
! slurm_suspend error
? 1
$ scontrol hold 3,99
! Job has already finished for job 3
! Invalid job id specified for job 99
! slurm_suspend error:Invalid job id specified
? 1
$ scontrol hold name=twin
! Job has already finished for job 3
! slurm_suspend error:Job has already finished
? 1
$ scontrol update job=2,99 TimeLimit+=1
! scontrol: error: Invalid job ID 2,99
? 1
$ admin scontrol suspend 2,99
! Job is pending execution for job 2
! Unexpected message received for job 99
? 1
$ admin scontrol top 1
! Job is in held state, pending scheduler release for job 1
? 1
$ scontrol write batch_script 3x -
! scontrol: fatal: Bad job/step specified: 3x: JobID includes unexpected non-numeric characters
? 1
$ scontrol show step 2.x
! scontrol: error: scontrol_print_step: slurm_get_job_steps(2.x) failed: StepID includes unexpected non-numeric characters
? 1
# A requeued job shows how it last ended.
$ scontrol requeuehold State=SpecialExit 3; scontrol show job 3 | grep -oE '(JobState|ExitCode)=[^ ]*'
  JobState=SPECIAL_EXIT
  ExitCode=3:0
$ scancel -v -f 99
! scancel: Terminating full job 99
! scancel: error: Kill job error on job id 99: Invalid job id specified
$ scancel -v -b 2
! scancel: Terminating batch job 2
# The jobs and nodes of a hidden partition are hidden too.
$ scancel --me; admin scontrol update partition=gpu hidden=yes; id=$(sbatch --parsable -H -p gpu --wrap true)
$ scontrol show job | grep -c Partition=gpu; scontrol -a show job | grep -c Partition=gpu; scontrol show node | grep -o '^NodeName=[^ ]*'
  0
  1
  NodeName=node1
  NodeName=node2
