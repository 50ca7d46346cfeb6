# A bad file names its line and key. Jobs that are queued carry on, and can be seen and cancelled.
$ printf '[host]\ncpus = 1\n' >$SLOOP_CONF
$ sbatch --wrap 'gate go'; sbatch --wrap 'echo second'; sbatch -H --wrap true
  Submitted batch job 1
  Submitted batch job 2
  Submitted batch job 3
$ printf '[host]\ncpus = 1\nmemroy = "1G"\n' >$SLOOP_CONF
$ sbatch --wrap true
! sbatch: error: ...cluster.toml:3: ...memroy...
? 1
$ scancel 3; sloop stop 2>/dev/null; touch go; await 2 COMPLETED; cat slurm-2.out
  second
# A mended file takes effect with the next command.
$ printf '[host]\ncpus = 3\n' >$SLOOP_CONF; sinfo -h -o %c
  3
# While there are jobs, a setting lasts until a command gives another.
$ SLOOP_CPUS=5 sbatch -Q -H --wrap true; sinfo -h -o %c; SLOOP_CPUS=6 sinfo -h -o %c
  5
  6
$ SLOOP_CPUS=many sinfo
! sinfo: error: ...SLOOP_CPUS...
? 1
$ scancel --me; sinfo -h -o %c
  3
