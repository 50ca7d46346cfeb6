# A step with --no-kill loses only the tasks of a node that fails.
$ sbatch -Q -N2 --no-kill -o a --wrap 'srun --no-kill sh -c "touch up\$SLURM_NODEID; gate g; echo done \$SLURM_NODEID"; echo $?'; eventually '[ -e up0 -a -e up1 ]'
$ admin scontrol update node=node2 state=down reason=lost; PATIENCE=15 eventually 'grep Killed a'
$ touch g; PATIENCE=18 settle; cat a
  srun: error: Node failure on node2
  srun: error: node2: task 1: Killed
  done 0
  srun: Force Terminated StepId=1.0
  1
