$ salloc -Q -N 2 srun sh -c 'touch up$SLURM_PROCID; exec sleep 600' 2>log &
$ eventually '[ -e up0 -a -e up1 ]'; admin scontrol update nodename=node2 state=down reason=test; wait $!
? 1
$ grep 'Node failure' log | sort -u
  salloc: error: Node failure on node2
  srun: error: Node failure on node2
