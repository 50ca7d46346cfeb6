# A count may follow a group, and the job's other nodes are the neighbours of the counted ones.
$ admin scontrol update PartitionName=gpu Nodes=gpu[1-2],node[1-2]
$ where() { srun -p gpu "$@" printenv SLURM_JOB_NODELIST | uniq; settle; }
$ where -N2 -C '[(amd&a100_40)*1&intel*1]'; where -N2 -C 'a100_40*1'; where -N3 -C '[intel*1&amd*1]'
  gpu1,node1
  gpu[1-2]
  gpu[1-2],node1
