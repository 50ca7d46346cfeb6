# A name covers arrays that were cancelled while they waited, and each component under its own id.
$ sbatch -Q -J a -H -a 1-3 --wrap true; sbatch -Q -J a -H -a 1-2 --wrap true; sbatch -Q -J a -H : --wrap true; sbatch -Q -J b -H : --wrap true
$ scancel 1 3; scontrol hold name=a
! 1_[1-3]: Job has already finished
! Job has already finished for job 3
! Job has already finished for job 4
! slurm_suspend error:Job has already finished
? 1
$ scontrol update JobName=a Comment=named; scontrol update JobName=b Comment=both; squeue -S i -o '%i %k'
  JOBID COMMENT
  2_[1-2] named
  5+0 both
  5+1 both
! 1_[1-3]: Job has already finished
! Job has already finished for job 3
! Job has already finished for job 4

# A time limit is shortened by a raw id, and not by a component's place.
$ scontrol update job=5+1 TimeLimit-=1
! scontrol: error: Invalid job ID 5+1
? 1
$ scontrol update job=6 TimeLimit-=1; squeue -j 5 -S i -o '%i %l'
  JOBID TIME_LIMIT
  5+0 1:00:00
  5+1 59:00
