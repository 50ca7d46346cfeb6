# A task that is cancelled while it waits leaves no record, but its array has not succeeded.
$ sbatch -Q -H -a 1-3 --wrap true; for d in afterok:1_2 afterok:1 afternotok:1; do sbatch -Q -J $d -d $d --wrap true; done
$ scancel 1_2; await 2 COMPLETED; squeue -S i -o '%i %r %E'
  JOBID REASON DEPENDENCY
  1_[1,3] JobHeldUser (null)
  3 Dependency afterok:1_*(unfulfilled)
  4 Dependency afternotok:1_*(unfulfilled)
$ scontrol release 1; await 4 COMPLETED; reason 3 DependencyNeverSatisfied; squeue -o '%i %r %E'
  JOBID REASON DEPENDENCY
  3 DependencyNeverSatisfied afterok:1_*(failed)
$ scancel --me; settle

# Once a dependency can never be met, its other conditions are left as they are until a release.
$ sbatch -H --wrap true; sbatch -H --wrap true; sbatch -d afterok:6,afterany:7 --wrap true; sbatch -d afterany:7 --wrap true
  Submitted batch job 6
  Submitted batch job 7
  Submitted batch job 8
  Submitted batch job 9
$ scancel 6; reason 8 DependencyNeverSatisfied; scancel 7; await 9 COMPLETED; squeue -o '%i %r %E'
  JOBID REASON DEPENDENCY
  8 DependencyNeverSatisfied afterok:6(failed),afterany:7(unfulfilled)
$ scontrol hold 8; scontrol release 8; reason 8 DependencyNeverSatisfied; squeue -o '%i %r %E'
  JOBID REASON DEPENDENCY
  8 DependencyNeverSatisfied afterok:6(failed)
$ scancel --me; settle

# The first ten tasks of an array that depends through aftercorr have records of their own.
$ sbatch -H -a 1-3 --wrap true; sbatch -a 1-3 -d aftercorr:10 --wrap true
  Submitted batch job 10
  Submitted batch job 11
$ eventually '[ $(squeue -h -j 11 | wc -l) = 3 ]'; reason 11 Dependency; squeue -j 11 -S i -o '%i %A %r'
  JOBID JOBID REASON
  11_1 12 Dependency
  11_2 13 Dependency
  11_3 11 Dependency
$ sbatch -a 1-14 -d aftercorr:10 --wrap true; eventually 'scontrol show job 24'; reason 14 Dependency; squeue -j 14 -o '%i %r'
  Submitted batch job 14
  JOBID REASON
  14_[1-14] Dependency
$ sbatch -H --wrap true
  Submitted batch job 25
