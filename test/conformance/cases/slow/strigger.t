# A trigger's program gets the job or the nodes as its last argument. Slurm looks at triggers four times a minute.
$ : >ran; printf '#!/bin/sh\necho "$@" >>%s/ran\n' "$PWD" >prog; chmod +x prog
$ on() { admin strigger --set "${@:2}" -p "$PWD/prog $1"; }
$ ran() { PATIENCE=60 eventually "[ \$(wc -l <ran) -ge $1 ]"; sort ran; : >ran; }
$ sbatch -Q -w node1 -t 10 --wrap 'gate end'; await 1 RUNNING
$ on fini -j 1 -f; on time -j 1 -t -o -600; on drained -D --node=node1; on draining --draining; on reconfig -r; on down -d --flags=perm; on resume -R
$ admin scontrol update nodename=node[1-2] state=drain reason=x; ran 3
  draining node[1-2]
  reconfig reconfig
  time 1
$ touch end; ran 2
  drained node1
  fini 1
$ admin scontrol update nodename=gpu1 state=down reason=x; ran 1
  down gpu1
$ admin scontrol update nodename=gpu2 state=down reason=x; admin scontrol update nodename=node2 state=resume; ran 2
  down gpu2
  resume node2
$ strigger --get -N | awk '{print $4}'
  down
