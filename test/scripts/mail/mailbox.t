# Without a mail program, mail goes to a mailbox in the spool and to no one.
$ mailbox=$SLOOP_SPOOL/mail/$USER; subjects() { eventually "[ \$(grep -c ^Subject $mailbox) = $1 ]"; grep ^Subject $mailbox; }
$ sbatch -Q -W -J train --mail-type=ALL --mail-user=colleague@example.org --wrap 'echo "From here" >&2; echo no such file >&2; exit 3'; subjects 2
  Subject: Slurm Job_id=1 Name=train Began, Queued time 00:00:0...
  Subject: Slurm Job_id=1 Name=train Failed, Run time 00:00:0..., FAILED, ExitCode 3
$ grep -m1 ^To: $mailbox; tail -n 3 $mailbox; rm $mailbox
  To: colleague@example.org
      From here
      no such file
  
# An array gets one mail, unless it asks for one a task.
$ sbatch -Q -W -J all -a 1-3 --mail-type=END --wrap true; sbatch -Q -W -J each -a 7 --mail-type=END,ARRAY_TASKS --wrap true; subjects 2; rm $mailbox
  Subject: Slurm Array Summary Job_id=2_* (2) Name=all Ended, COMPLETED, ExitCode [0-0]
  Subject: Slurm Array Task Job_id=5_7 (5) Name=each Ended, Run time 00:00:0..., COMPLETED, ExitCode 0
# Tasks that were cancelled count as killed, and only an exit code makes an array fail.
$ scancel $(sbatch --parsable -H -J never -a 1-3 --mail-type=ALL --wrap true); subjects 1; rm $mailbox
  Subject: Slurm Array Summary Job_id=6_* (6) Name=never Ended, Mixed, MaxSignal [9]
$ sbatch -Q -W -J some -a 0-1 --mail-type=FAIL --wrap 'exit $SLURM_ARRAY_TASK_ID'; subjects 1; rm $mailbox
  Subject: Slurm Array Summary Job_id=7_* (7) Name=some Failed, Mixed, ExitCode [0-1]
# A job's name cannot add a header.
$ sbatch -Q -W -J $'x\nBcc: all@example.org' --mail-type=END --wrap true; subjects 1; grep -c ^Bcc $mailbox; rm $mailbox
  Subject: Slurm Job_id=9 Name=x Bcc: all@example.org Ended, ...
  0
$ SLOOP_TIME_SCALE=60 sbatch -Q -W -J slow -t 1 --mail-type=TIME_LIMIT_50,TIME_LIMIT --wrap 'exec sleep 999'; subjects 2
  Subject: Slurm Job_id=10 Name=slow Reached 50% of time limit, Run time ...
  Subject: Slurm Job_id=10 Name=slow Reached time limit, Run time ...
