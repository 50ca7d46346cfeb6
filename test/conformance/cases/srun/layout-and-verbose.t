# A step's layout is cyclic where it has no more tasks than nodes, but not in a job of its own
# that asks for no memory, nor where only the size of a task is given.
$ srun -Q true; srun -Q -N2 -n2 true; srun -Q --mem=1G true
$ sbatch -Q -W -o out --wrap 'srun true; srun -c1 printenv SLURM_DISTRIBUTION'; cat out
  block
$ settle; sacct -nP -o JobID,Layout | grep '\.[0-9]'
  1.0|Block
  2.0|Block
  3.0|Cyclic
  4.0|Cyclic
  4.1|Block

# What --verbose says.
$ srun -v -n2 true 2>&1 | grep -v 'task exit\|Completed'
  srun: defined options
  srun: -------------------- --------------------
  srun: ntasks              : 2
  srun: verbose             : 1
  srun: -------------------- --------------------
  srun: end of defined options
  srun: JobId=5 returned by the controller
  srun: Nodes node1 are ready for job
  srun: jobid 5: nodes(1):`node1', cpu counts: 2(x1)
  srun: CpuBindType=(null type)
  srun: launching StepId=5.0 on host node1, 2 tasks: [0-1]
  srun: Node node1, 2 tasks started
$ srun -v true
! srun: defined options
! srun: -------------------- --------------------
! srun: verbose             : 1
! srun: -------------------- --------------------
! srun: end of defined options
! srun: JobId=6 returned by the controller
! srun: Nodes node1 are ready for job
! srun: jobid 6: nodes(1):`node1', cpu counts: 1(x1)
! srun: CpuBindType=(null type)
! srun: launching StepId=6.0 on host node1, 1 tasks: 0
! srun: Node node1, 1 tasks started
! srun: Received task exit notification for 1 task of StepId=6.0 (status=0x0000).
! srun: node1: task 0: Completed
