# Jobs whose supervisors cannot be started wait, and then run once.
$ sbatch -Q -H -a 1-20 -o /dev/null --wrap 'echo $SLURM_ARRAY_TASK_ID >>ran'; chmod 500 $SLOOP_SPOOL/run; scontrol release 1
$ eventually 'squeue -h -o %r | grep JobLaunchFailure'; srun echo here >said 2>/dev/null &
$ eventually 'squeue -h -j 1 -t running | wc -l | grep -x 0 && squeue -h -n echo | grep .'; chmod 711 $SLOOP_SPOOL/run; wait; settle
$ sacct -nXP -o state | uniq -c | xargs; sort -u ran | wc -l; wc -l <ran; cat said
  21 COMPLETED
  20
  20
  here
