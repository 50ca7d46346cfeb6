# A directory that holds other things is not made a spool, and is left as it was.
$ mkdir -p thesis/run/first; chmod 755 thesis; echo results >thesis/run/first/table; SLOOP_SPOOL=$PWD/thesis squeue
! ...<dir>/thesis is not a spool, and holds other things, such as "run"; set SLOOP_SPOOL to a new or empty directory
? 1
$ find thesis | sort; stat -c %a thesis
  thesis
  thesis/run
  thesis/run/first
  thesis/run/first/table
  755
# An empty one is, and the cluster's file may be in it.
$ mkdir empty; touch empty/lab.toml; SLOOP_SPOOL=$PWD/empty SLOOP_CONF=empty/lab.toml srun echo ran
  ran
# PATH cannot hold a colon.
$ SLOOP_SPOOL=$PWD/12:30 sbatch --wrap true; ls -d 12*
! sbatch: error: ...its path has a colon; set SLOOP_SPOOL to another place
! ls: cannot access '12*': No such file or directory
? 2
