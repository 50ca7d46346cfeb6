# Two lists of nodes overflow under a header that does not.
$ sbatch -Q -H -p gpu -w 'gpu[1-2]' -x 'node[1-2]' --wrap true
$ squeue -o '%.3n|%.3x|%.3N|'
  REQ|EXC|NODELIST|
  gpu[1-2]|node[1-2]|   |
# The start of a step has its header on the left.
$ sbatch -Q -w node1 --wrap 'gate go'; await 2 RUNNING; eventually 'squeue -hs | grep 2.batch'
$ squeue -s -o '%.22S|'
  START_TIME            |
     YYYY-MM-DDThh:mm:ss|
# Each b among the sort keys is complained of.
$ squeue -h -o %i --sort=b,i,-b
  1
  2
! squeue: Invalid sort specification: b
! squeue: Invalid sort specification: b
# An allocation that never waited does not accrue.
$ salloc -Q -w node1 sh -c 'squeue -h -j $SLURM_JOB_ID -O AccrueTime'
  N/A                 
# A job in special exit shows its reason in place of nodes.
$ j=$(sbatch --parsable -w node1 --wrap 'exit 2'); await $j FAILED
$ scontrol requeuehold State=SpecialExit $j; await $j SPECIAL_EXIT; squeue -h -j $j -o '%t %R'
  SE (job requeued in held state)
