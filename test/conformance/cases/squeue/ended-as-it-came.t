# A job whose dependency has already failed is cancelled before it has a priority.
$ sbatch -Q --wrap false; await 1 FAILED
$ sbatch -Q -d afterok:1 --kill-on-invalid-dep=yes --wrap true; await 2 CANCELLED
$ sbatch -Q -b now+1hour -N 1-2 --wrap true; scancel 3; settle
$ squeue -t all -S -p,i -O JobID:4,PriorityLong,StartTime,EligibleTime,AccrueTime,NumTasks
  JOBIPRIORITY            START_TIME          ELIGIBLE_TIME       ACCRUE_TIME         TASKS               
  2   4294967294          YYYY-MM-DDThh:mm:ss N/A                 N/A                 4294967294          
  1   1                   YYYY-MM-DDThh:mm:ss YYYY-MM-DDThh:mm:ss YYYY-MM-DDThh:mm:ss 1                   
  3   1                   YYYY-MM-DDThh:mm:ss YYYY-MM-DDThh:mm:ss N/A                 4294967294          
$ sacct -XP -j 2 -o JobID,State,Priority,Start,End; sacct -nXP -j 2 -s R -o JobID
  JobID|State|Priority|Start|End
  2|CANCELLED||YYYY-MM-DDThh:mm:ss|YYYY-MM-DDThh:mm:ss
  2
$ squeue --json -t all -j 2 | python3 -c 'import json, sys; j = json.load(sys.stdin)["jobs"][0]; print(j["priority"]["set"], j["hold"], j["tasks"]["set"])'
  False False False
