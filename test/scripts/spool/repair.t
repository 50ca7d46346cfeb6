$ sbatch -Q -H --wrap true; sloop repair; squeue -h -o %i
  Nothing in ... is damaged.
  1
# The lines that tell of job 2's start and end are damaged, and its supervisor is long gone. It must not run again.
$ sbatch -Q -H --wrap 'echo once >>ran'; scontrol release 2; await 2 COMPLETED; sbatch -Q -H --wrap true
$ cp $SLOOP_SPOOL/data/journal before; sloop stop 2>/dev/null; sed '/"ID":2,.*"State":"\(RUNNING\|COMPLETED\)"/s/wrap/warp/' before >$SLOOP_SPOOL/data/journal
$ find $SLOOP_SPOOL/run -name lock -exec flock {} true \; ; rm -rf $SLOOP_SPOOL/run; squeue
! ...journal is damaged in the line that begins at byte ...; the file was left as it is, and `sloop repair` saves all that can be read
? 1
$ sloop repair
  Repaired ...: 0 damaged lines recovered, 2 lost.
  ...
  Held, as they may have run or been cancelled already: 1,2
  Cancel the pending jobs that should not run, and release the rest with `sloop resume`.
  The old files, which may hold jobs' environments, are in ...
$ squeue -h -S i -o '%i %T'; scancel 2; sloop resume; cat ran; grep -c warp $SLOOP_SPOOL/data/damaged-*/journal
  1 PENDING
  2 PENDING
  3 PENDING
  Jobs released: 0
  once
  2
# An editor's line ends lose nothing.
$ sloop stop 2>/dev/null; sed -i 's/$/\r/' $SLOOP_SPOOL/data/journal; squeue 2>&1 | grep -c damaged; sloop repair | head -1; squeue -h | wc -l
  1
  Repaired ...: ... damaged lines recovered, 0 lost.
  2
