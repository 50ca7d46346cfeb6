# The usual ways in which a shell is left do not count as failures.
$ for signal in HUP INT QUIT KILL SEGV; do (ulimit -c 0; salloc -Q env --default-signal bash -c "kill -$signal \$\$"); echo "$signal $?"; done
  HUP 0
  INT 0
  QUIT 0
  KILL 0
  SEGV 1
# An interrupt ends the job, and leaves the command to finish.
$ env --default-signal salloc -Q bash -c 'kill -INT $PPID; until [ -z "$(squeue -h -j $SLURM_JOB_ID)" ]; do sleep 0.1; done; echo alive'
  alive
$ salloc -D /no/such/dir true
! salloc: error: chdir(/no/such/dir): No such file or directory
? 1
$ salloc -Q /etc/passwd
! salloc: error: _fork_command: Unable to find command "/etc/passwd"
? 1
