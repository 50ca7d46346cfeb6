# With no id, sloop why takes the last job.
$ export SLOOP_TIME_SCALE=240
$ why() { sloop why "$@" | grep -v 'memory peaked'; }
$ sloop why
! sloop why: error: you have submitted no job yet
? 1
$ sbatch -Q -W -J old --wrap true; sbatch -Q -W -a 1-2 -J new --wrap true; why
  Job 2 is an array. Its tasks: 2 COMPLETED.
  
  Job 2_1 (new) ran for ... and completed.

# It names the directives that sbatch passed over.
$ printf '#!/bin/sh\n#SBTACH -c 2\ncd .\n#SBATCH -t 5\n' >late.sh; sbatch -Q -W late.sh; why
  Job 4 (late.sh) ran for ... and completed.
  Some of its #SBATCH lines had no effect:
    - <dir>/late.sh:2: "#SBTACH" is not #SBATCH, so Slurm skips this line; write #SBATCH, or ##SBATCH to leave the line out on purpose
    - <dir>/late.sh:4: directives from here on are ignored, as they follow the command on line 3; move them above that line

# It knows the job's own warning, from the same signal sent by hand.
$ sbatch -Q -W -t 4 --signal=B:USR1@120 --wrap 'gate never'; why | head -n 2
  Job 5 (wrap) ran for ... and failed with signal 10 (user defined signal 1).
  USR1 was the job's own warning, which --signal sends 120 seconds before the time limit. Time passed 240 times as fast. It kills a script that has no trap for it, and ends a `wait` with this status.
$ sbatch -Q -W -t 1000 --signal=B:USR1@120 --wrap 'kill -USR1 $$'; why
  Job 6 (wrap) ran for ... and failed with signal 10 (user defined signal 1).
