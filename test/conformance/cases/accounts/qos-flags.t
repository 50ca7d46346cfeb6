# Flags free a QOS's jobs from the limits of their partition.
$ admin sacctmgr -i modify qos high set Flags=PartitionTimeLimit; srun -q high -p debug -t 60 echo long
   Modified qos...
    high
  long
$ srun -q high -p debug -N 2 true
! srun: error: Unable to allocate resources: Node count specification invalid
? 1
$ admin sacctmgr -i modify qos high set Flags+=OverPartQOS,PartitionMaxNodes; srun -q high -p debug -N 2 -t 5 echo wide
   Modified qos...
    high
  wide
  wide
$ sacctmgr -nP show qos high format=flags
  PartitionMaxNodes,PartitionTimeLimit,OverPartQOS
$ admin sacctmgr -i modify qos high set Flags-=PartitionTimeLimit; sacctmgr -nP show qos high format=flags
   Modified qos...
    high
  PartitionMaxNodes,OverPartQOS
# A flexible reservation does not confine its jobs.
$ admin scontrol create reservation Reservation=loose StartTime=now Duration=60 Users="$USER" Nodes=node2 Flags=FLEX
  Reservation created: loose
$ sbatch -t 5 -N 2 --reservation loose --wrap 'gate go'; eventually 'squeue -h -t r -o %v | grep loose'; squeue -h -t r -o '%v %N'
  Submitted batch job 3
  loose node[1-2]
