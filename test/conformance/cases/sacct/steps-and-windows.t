# A step that ended before the window is left out. One with a limit of its own shows it.
$ tick() { eventually "[ \$(date +%s%N) -gt $(($(date +%s%N) + 1100000000)) ]"; }
$ sbatch -Q -c 2 --wrap 'srun -J early true; srun -J late -t 9 gate go'; eventually 'sacct -nP -o JobName,State | grep late.RUNNING'; eventually 'sacct -nP -o JobName,State | grep early.COMPLETED'; tick
$ sacct -nP -o JobID,JobName,Timelimit,TimelimitRaw
  1|wrap|01:00:00|60
  1.batch|batch||
  1.0|early||
  1.1|late|00:09:00|9
$ sacct -nP -S now -o JobID; sacct -nP -s R -o JobID
  1
  1.batch
  1.1
  1
  1.batch
  1.1
# A job that waits in two partitions is in neither, and holds no CPUs.
$ sbatch -Q -H -p batch,debug -t 5 -c 2 --wrap true; eventually 'sacct -n -j 2 | grep PENDING'
$ sacct -nPX -j 1,2 -r batch,debug -o JobID; sacct -nPX -j 1,2 -I 2 -o JobID
  1
  1
# Until it starts, a heterogeneous job has plain ids.
$ sbatch -Q -H -n 1 : -n 2 --wrap true; eventually '[ "$(sacct -n -j 3,4 | wc -l)" = 2 ]'
$ sacct -nP -j 3,4 -o JobID; sacct -nP -j 3 -o JobID; sacct -nP -j 3+1 -o JobID
  3
  4
  3
# A date that does not fit is blotted out, and a duration spills over.
$ sacct -X -j 2 -o Submit%10,Elapsed%2,JobName%0,State%-1
      Submit El  S 
  ---------- --  - 
  ########## 00:00:00  + 
$ sacct -X -j 2 -P --delimiter= -o JobID,State,,JobName
  JobIDState
  2PENDING
# More that cannot be asked.
$ for id in 0 1. 1_ 1_x 99999999999; do sacct -j $id; done
! sacct: fatal: Bad job/step specified: 0: JobID can not be zero
! sacct: fatal: Bad job/step specified: 1.: StepID must not be an empty string
! sacct: fatal: Bad job/step specified: 1_: Job Array ID must not be an empty string
! sacct: fatal: Bad job/step specified: 1_x: Job Array ID includes unexpected non-numeric characters
! sacct: fatal: Bad job/step specified: 99999999999: JobID larger than acceptable range
? 1
$ sacct -s CG; sacct -R x; sacct -F x; sacct -k 0; sacct -I 2-; sacct --whole-hetjob=x; sacct -c
! sacct: fatal: job state CG is not supported / accounted
! sacct: fatal: unrecognized job reason value 'x'
! sacct: error: str_2_job_flags: Invalid job flag x
! sacct: fatal: Invalid time limit specification
! sacct: error: Invalid numeric value "2-" for requested cpu range.
! sacct: error: Invalid --whole-hetjob value "x". Valid values: [yes|no].
! Slurm job completion is disabled
? 1
$ sacct --helpstate
  PENDING             RUNNING             SUSPENDED           COMPLETED          
  CANCELLED           FAILED              TIMEOUT             NODE_FAIL          
  PREEMPTED           BOOT_FAIL           DEADLINE            OUT_OF_MEMORY      
