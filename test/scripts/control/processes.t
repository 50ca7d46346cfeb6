# A job's processes, and a step whose limit is changed while it runs.
$ export SLOOP_TIME_SCALE=60
$ sbatch -Q -t 100 --wrap 'srun sh -c "echo \$\$ >pid; exec sleep 600"; echo "step ended" >ended; gate go'; eventually 'test -s pid'
$ scontrol listpids 1.0 | awk -v pid=$(cat pid) '$1 == pid { print $2, $3, $4, $5 }'
  1 0 0 0
$ scontrol listpids 1.batch | awk 'NR == 2 { print $2, $3 }'; scontrol --json listpids 1.0 | grep -m1 step_id
  1 batch
        "step_id": "0"
$ scontrol pidinfo $(cat pid)
  Slurm JobId=1.0 ends at ...
  Job remaining time is ... seconds
$ scontrol listjobs | xargs; scontrol liststeps | sort | xargs
  JOBID 1
  1 0 1 batch JOBID STEPID
$ scontrol update stepid=1.0 timelimit=1; eventually 'test -s ended'; grep -o 'STEP 1.0 .* TIME LIMIT' slurm-1.out; squeue -h -o %T
  STEP 1.0 ON ... DUE TO TIME LIMIT
  RUNNING
$ touch go; settle; scontrol listpids
! No job steps exist on this node.
? 1
