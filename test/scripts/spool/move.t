# A spool that is moved keeps its running job, and its queue goes on in the new place.
$ mkdir home; export SLOOP_SPOOL=$PWD/home/old
$ sbatch -Q --wrap 'touch up; gate go; exit 3'; sbatch -Q -d afternotok:1 --wrap 'basename $SLOOP_SPOOL >after'; eventually '[ -e up ]'
$ mv home/old home/new; export SLOOP_SPOOL=$PWD/home/new; squeue -h -S i -o %T
  RUNNING
  PENDING
$ touch go; await 2 COMPLETED; sacct -nXP -j 1 -o State,ExitCode; cat after; ls home
  FAILED|3:0
  new
  new
# So does one whose parent is moved.
$ sbatch -Q --wrap 'touch up2; gate go2'; eventually '[ -e up2 ]'; mv home house; export SLOOP_SPOOL=$PWD/house/new
$ sbatch -Q -d afterok:3 --wrap true; touch go2; await 4 COMPLETED; sloop stop; ls -d ho*
  house
