# A copy of a spool leaves the original's running job and its files alone, and starts nothing.
$ sbatch -Q --wrap 'echo kept >$TMPDIR/file; touch up; gate go; cat $TMPDIR/file'; eventually '[ -e up ]'
$ sbatch -Q -d afterany:1 --wrap 'echo $SLOOP_SPOOL >>ran'; cp -a $SLOOP_SPOOL copy
$ in_copy() { SLOOP_SPOOL=$PWD/copy "$@"; }; in_copy squeue -h -t all -S i -o '%i %T %r'
  1 NODE_FAIL NodeDown
  2 PENDING HeldAfterRestore
$ in_copy sloop why 2 | head -1
  ...copied, restored or repaired...
$ touch go; await 2 COMPLETED; cat slurm-1.out; wc -l <ran
  kept
  1
$ in_copy sloop stop 2>/dev/null; in_copy sloop resume; in_copy await 2 COMPLETED; tail -1 ran; in_copy sloop stop
  Jobs released: 1
  <dir>/copy
