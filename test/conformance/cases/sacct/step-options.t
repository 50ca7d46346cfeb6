# The files and frequencies that a step asked for, in each report.
$ sbatch -Q -w node1 -n 3 --wrap 'srun -n 1 true; srun -n 1 --exact -i none -o out-%j.%s-%N -e /dev/null --cpu-freq=1000000-2400000:Performance gate go'
$ eventually 'sacct -nP -j 1.1 -o State | grep RUNNING'
$ squeue -h -s -O StepId:\|,StdIn:\|,StdOut:\|,StdErr:\|,CPUFreq:
  1.1|/dev/null|out-%j.%s-%N|/dev/null|1G-2.40G:Performance
  1.batch||||0-0:0
$ squeue -h -s --expand-patterns -O StepId:\|,StdOut:
  1.1|<dir>/out-1.1-node1
  1.batch|
$ sacct -nP -j 1 -o JobID,StdIn,StdOut,StdErr,ReqCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov
  1|/dev/null|slurm-%j.out||Unknown|Unknown|Unknown|Unknown
  1.batch||||0|0|0|0
  1.0||||Unknown|Unknown|Unknown|Unknown
  1.1|/dev/null|<dir>/out-%j.%s-%N|/dev/null|2.40G|1G|2.40G|Performance
$ sacct -nP -j 1.1 --expand-patterns -o StdOut
  <dir>/out-1.1-node1
$ sacct --json -j 1.1 | python3 -c 'import json, sys; s = json.load(sys.stdin)["jobs"][0]["steps"][0]; print(s["step"], s["CPU"])'
  {'id': '1.1', 'name': 'gate', 'stderr': '/dev/null', 'stdin': '/dev/null', 'stdout': 'out-%j.%s-%N', 'stderr_expanded': '/dev/null', 'stdin_expanded': '/dev/null', 'stdout_expanded': '<dir>/out-1.1-node1'} {'requested_frequency': {'min': {'set': True, 'infinite': False, 'number': 1000000}, 'max': {'set': True, 'infinite': False, 'number': 2400000}}, 'governor': 'Performance'}
# sstat has no field ALL, reads no further than an empty item, and is silent about a job that has only its script.
$ sstat -P -j 1,1 -o ALL; sstat -P -j 1 -o JobID,,NTasks
  AllocTRES
  cpu=1,mem=500M,node=1
  JobID
  1.1
$ sbatch -Q --wrap 'touch up; gate go'; eventually 'test -e up'; sstat -nP -j 2 -o JobID
# A job has a figure for energy once a step has handed one in, under -X too.
$ touch go; settle; sacct -nPX -o JobID,ConsumedEnergy
  1|0
  2|
$ sacct --json -X | python3 -c 'import json, sys; print([[t["type"] for t in j["tres"]["allocated"]] for j in json.load(sys.stdin)["jobs"]])'
  [['cpu', 'mem', 'node', 'billing'], ['cpu', 'mem', 'energy', 'node', 'billing']]
