# Fields that are no longer listed, but still taken.
$ sbatch -Q -H -p gpu --gres gpu:2 --wrap true; sbatch -Q -H -n 1 : -n 2 --wrap true
$ squeue -S i -O gres:12,tres:45,shared:16,packjobid:12,packjobidset:16,packjoboffset
  TRES_PER_NODTRES_ALLOC                                   OVER_SUBSCRIBE  HET_JOB_ID  HET_JOB_ID_SET  HET_JOB_OFFSET      
  gres/gpu:2  cpu=1,mem=500M,node=1,billing=1,gres/gpu=2   NO              N/A         N/A             N/A                 
  N/A         cpu=1,mem=500M,node=1,billing=1              NO              2           2-3             0                   
  N/A         cpu=2,mem=1000M,node=1,billing=2             NO              2           2-3             1                   
$ squeue -h -S cluster,-i -o %i
  2+1
  2+0
  1
$ squeue --running-over=0
! squeue: fatal: Invalid time limit specification
? 1
# Under --only-job-state, a variable is no mistake, and filters see a job that has no traits.
$ SQUEUE_NAMES=wrap squeue -h --only-job-state; SQUEUE_USERS=root squeue -h --only-job-state -j 1
                   1 PD
$ squeue -j 99 -S b
! slurm_load_jobs error: Invalid job id specified
? 1
