$ salloc --no-shell -n 1 -w node1 : -n 1 -w node2 2>&1 | grep -v ready
  salloc: Pending job allocation 1
  salloc: job 1 queued and waiting for resources
  salloc: job 1 has been allocated resources
  salloc: Granted job allocation 1
# From outside, only --het-group names a component.
$ srun --jobid=1 true; srun --jobid=1+1 true; srun --jobid=2 true
! srun: error: No directives to start application on any available hetjob components
! srun: error: No directives to start application on any available hetjob components
! srun: error: Unable to confirm allocation for job 2: Job not heterogeneous job leader
! srun: Check SLURM_JOB_ID environment variable. Expired or invalid job 2
? 1
$ srun --jobid=1+0 --het-group=1 printenv SLURMD_NODENAME
  node2
# Ranks follow the job's components, and each part has its own labels.
$ srun --jobid=1 --het-group=1 printenv SLURM_PROCID : --het-group=0 -l printenv SLURMD_NODENAME | sort
  0: node1
  1
