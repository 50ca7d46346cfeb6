$ sbatch -Q -W --wrap true; sbatch -Q -H --wrap true; await 1 COMPLETED
$ squeue -v -h -j 2 -o %i
  -----------------------------
  all         = false
  array       = false
  federation  = false
  format      = %i
  iterate     = 0
  job_flag    = 1
  jobs        = 2
  licenses    = (null)
  local       = false
  names       = (null)
  nodes       = 
  only_job_state = false
  partitions  = (null)
  priority    = false
  reservation = (null)
  sibling      = false
  sort        = (null)
  start_flag  = 0
  states      = (null)
  step_flag   = 0
  steps       = (null)
  users       = (null)
  verbose     = 1
  -----------------------------
  
  
  last_update_time=0 records=1
  2
$ squeue -v -h --start -r -P --local --sibling -p batch -w 'node[1-2]' -n a -L b -R c | sed 's/time=[1-9][0-9]*/time=T/'
  -----------------------------
  all         = true
  array       = true
  federation  = false
  format      = %.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R
  iterate     = 0
  job_flag    = 0
  jobs        = (null)
  licenses    = b
  local       = true
  names       = a
  nodes       = node[1-2]
  only_job_state = false
  partitions  = batch
  priority    = true
  reservation = c
  sibling      = true
  sort        = S
  start_flag  = 1
  states      = PD
  step_flag   = 0
  steps       = (null)
  users       = (null)
  verbose     = 1
  -----------------------------
  
  
  last_update_time=T records=2
$ squeue -v -h -s | tail -n 1 | sed 's/time=[1-9][0-9]*/time=T/'; squeue -v -h --me -o %i | tail -n 2
  last_update_time=T records=0
  last_update_time=0 records=2
  2
