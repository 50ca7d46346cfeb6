# Under a label, a long line comes in pieces of 1024 bytes, and with -u so does each write.
$ srun -l python3 -c 'print(2500 * "x")' | awk '{ print length }'
  1027
  1027
  455
$ srun -l -u printf 'a\nb'
  0: a
  0: b
# A rank keeps one task's stream. Without -e, errors follow the output.
$ both='echo out $SLURM_PROCID; echo err $SLURM_PROCID >&2'
$ srun -n 2 -o 1 bash -c "$both"
  out 1
  err 1
$ srun -n 2 -e 1 bash -c "$both" | sort
  out 0
  out 1
! err 1
$ srun -n 2 -e none bash -c "$both" | sort
  out 0
  out 1
# A number that is no rank is a file, and one file for all is named from srun's own directory.
$ srun -n 2 -o 5 echo hi; cat 5
  hi
  hi
$ mkdir sub; srun -D sub -o one.out echo hi; ls one.out
  one.out
# Files that cannot be opened.
$ srun -o /proc/no true
! srun: error: Could not open stdout file: No such file or directory
? 1
$ srun -e /proc/no true
! srun: error: Could not open stderr file: No such file or directory
? 1
$ srun -o /proc/no%t true
! srun: error: task 0 launch failed: Slurmd could not connect IO
? 1
$ srun -i no%t true
! srun: error: task 0 launch failed: Slurmd could not connect IO
? 1
# A reader that leaves ends the step.
$ srun yes 2>/dev/null | head -1; echo ${PIPESTATUS[0]}
  y
  137
# A signal counts for more than a higher exit code.
$ srun -n 2 bash -c '[ $SLURM_PROCID = 0 ] && kill -HUP $$; exit 200' 2>/dev/null
? 129
# The daemon's lines are labelled as the task's own.
$ srun -l -w node1 no-such-command 2>&1 | sort
  0: [YYYY-MM-DDThh:mm:ss.fff] error: execve(): no-such-command: No such file or directory
  srun: error: node1: task 0: Exited with exit code 2
