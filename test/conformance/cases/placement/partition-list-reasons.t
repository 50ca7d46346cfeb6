# The default time limit of a job's first partition goes with it into another.
$ sbatch -Q -N2 --exclusive -t 10 --wrap 'gate go'; await 1 RUNNING
$ sbatch -Q -p batch,gpu --wrap true; await 2 COMPLETED; squeue -h -t all -j 2 -o '%P %l'
  gpu 1:00:00
$ sbatch -p batch,debug -c 6 --wrap true
! sbatch: error: CPU count per node can not be satisfied
! sbatch: error: Batch job submission failed: Requested partition configuration not available now
? 1

# A job that waits in two partitions of the same nodes keeps them from itself.
$ sbatch -Q -p debug,batch -t 5 --wrap true; eventually 'squeue -h -j 4 -o %r | grep Nodes'; squeue -h -j 4 -o %r
  Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions

# A job that needs a node which the one ahead has named is not first in line.
$ sbatch -Q -p gpu -N2 -c8 -t 10 --wrap 'gate go'; await 5 RUNNING
$ sbatch -Q -p gpu -w gpu1 -t 10 --wrap true; reason 6 Resources
$ sbatch -Q -p gpu -C a100_40 -t 10 --wrap true; reason 7 'ReqNodeNotAvail, May be reserved for other job'

# Every waiting job learns that its partition is down.
$ scancel 4 6 7; for i in 1 2 3 4 5 6 7; do sbatch -Q -t 5 --wrap true; done; reason 14 Priority
$ admin scontrol update PartitionName=batch State=DOWN; reason 14 PartitionDown; squeue -h -t pd -o %r | uniq -c
        7 PartitionDown

# srun does not look beyond a partition in which it starts at once.
$ scancel --me; settle; admin scontrol update PartitionName=batch State=UP; srun -p batch,debug printenv SLURM_JOB_PARTITION
  batch
