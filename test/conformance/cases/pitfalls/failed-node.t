# FailedNode is the node that was lost, though another ran the script.
$ sbatch -Q -N2 --no-requeue --wrap 'touch up; gate g'; eventually '[ -e up ]'
$ admin scontrol update node=node2 state=down reason=lost; PATIENCE=15 eventually 'sacct -nX -o state | grep NODE_FAIL'
$ sacct -nXP -o state,nodelist,failednode; scontrol show job 1 | grep -oE '(BatchHost|FailedNode)=[a-z0-9]*'
  NODE_FAIL|node[1-2]|node2
  FailedNode=node2
  BatchHost=node1
