# A suspension takes a job's priority in the queue, and not in accounting.
$ sbatch -Q -q high --wrap 'gate go'; await 1 RUNNING; eventually 'sacct -nX -j 1 | grep RUNNING'
$ admin scontrol suspend 1; eventually 'sacct -nX -j 1 | grep SUSPENDED'
$ squeue -h -o '%T %Q'; scontrol show job 1 | grep -o 'Priority=[0-9]*'; sacct -nXP -o State,Priority
  SUSPENDED 0
  Priority=0
  SUSPENDED|1000
$ squeue --json | python3 -c 'import json, sys; j = json.load(sys.stdin)["jobs"][0]; print(j["priority"]["number"], j["hold"])'
  0 True
$ admin scontrol resume 1; touch go; settle
