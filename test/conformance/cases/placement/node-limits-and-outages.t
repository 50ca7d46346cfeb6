# A QOS's limit on nodes narrows a range.
$ admin sacctmgr -i -Q modify qos normal set MaxTRESPerJob=node=1 >/dev/null; eventually '[ "$(srun -N1-2 printenv SLURM_JOB_NUM_NODES)" = 1 ]'
$ sbatch -n5 --wrap true
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
$ admin sacctmgr -i -Q modify qos normal set MaxTRESPerJob=node=-1 >/dev/null; eventually 'srun -n5 true'

# The reason tells too few nodes from too few CPUs, and names the nodes that are down.
$ waits() { local id want=$1; shift; id=$(sbatch --parsable "$@" --wrap true); reason $id "$want"; scancel $id; }
$ admin scontrol update nodename=node2 state=drain reason=test
$ waits 'Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions' -N2
$ waits 'ReqNodeNotAvail, May be reserved for other job' -n5
$ admin scontrol update nodename=node1 state=down reason=test
$ waits 'ReqNodeNotAvail, UnavailableNodes:node1' -w node1
