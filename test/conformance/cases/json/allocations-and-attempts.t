$ value() { python3 -c 'import json, sys; j = json.load(sys.stdin)["jobs"][0]; print(eval(sys.argv[1]))' "$1"; }
# An allocation's batch host is its first node, and the cores of its steps are in use.
$ salloc -Q -w node2 -n 2 srun -n 1 --exact squeue --json | value 'j["batch_host"], [c["status"] for c in j["job_resources"]["nodes"]["allocation"][0]["sockets"][0]["cores"]]'
  ('node2', [['ALLOCATED', 'IN_USE'], ['ALLOCATED'], ['UNALLOCATED'], ['UNALLOCATED']])
# A requeued attempt has two states.
$ sbatch -Q --wrap 'gate go'; await 2 RUNNING; scontrol requeuehold 2; eventually 'sacct -nXD -j 2 | grep REQUEUED'
$ sacct --json -D -j 2 | value 'j["state"]["current"]'
  ['PENDING', 'REQUEUED']
$ sbatch -Q -H --exclusive=user --wrap true; squeue --json -j 3 | value 'j["shared"]'
  []
