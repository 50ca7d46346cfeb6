# The job records the signal that ended the command, whatever salloc exits with.
$ for s in HUP INT KILL USR1; do salloc -Q -J $s sh -c "kill -$s \$\$"; echo $?; done
  0
  0
  0
  1
$ settle; sacct -nP -o JobName,State,ExitCode
  HUP|FAILED|1:0
  INT|FAILED|0:2
  KILL|FAILED|0:9
  USR1|FAILED|0:10
# A step's prolog that fails starts no task.
$ srun --prolog=/bin/false true 2>&1 | grep -c 'task 0'
  0
? 1
