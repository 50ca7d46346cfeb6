# A job without a name, and a comment that accounting does not have until the end.
$ sbatch -Q -H -J '' --comment later --wrap true; eventually 'sacct -n -j 1 | grep PENDING'
$ squeue -h -o '[%.5j]'; sacct -nP -j 1 -o JobName,Comment,End; sacct -n -j '"1"' -o End%3
  [     ]
  allocation||Unknown
  Unk 
$ scancel 1; eventually 'sacct -n -j 1 | grep CANCELLED'; sacct -nP -j 1 -o Comment
  later
# Fields that are gone, and which mistake is reported first.
$ sacct -o allocgres; sacct -o JobID,ReqGRES
! sacct: fatal: AllocGRES has been removed, please use AllocTRES
! sacct: fatal: ReqGRES has been removed, please use ReqTRES
? 1
$ sacct -o Bogus stray; sacct -j 1 -B -o Bogus; sstat -o Bogus; sacct -g 99999
! sacct: error: Invalid field requested: "Bogus"
! sacct: error: Invalid field requested: "Bogus"
! sstat: error: Invalid field requested: "Bogus"
! sacct: error: Invalid group id: 99999
? 1
$ sacct -j 1 -o ,JobID; SACCT_FORMAT= sacct -j 1
  
  
  
  
  
  
# An empty list matches no job, and a job's unique name finds it.
$ squeue -t all --jobs= -o %i; sacct -n -j 1 -q ''
  JOBID
$ squeue -h -t all -o %i -j $(squeue -h -t all -o %s); sacct -nP -o JobID -j $(sacct -nP -j 1 -o SLUID)
  1
  1
$ SLURM_JSON=compact squeue --json | cut -c1-38
  {"jobs":[],"last_backfill":{"set":true
