# ulimit -m shows the job's memory on its node, whatever the submitter's limit was.
$ job() { sbatch -Q -W -o out "$@" --wrap 'bash -c "ulimit -m"'; cat out; }
$ job; job --mem=1G; (ulimit -Sm 77777; job -N2 -n2 -c2 --mem-per-cpu=100)
  512000
  1048576
  204800

# The login environment, under --export=NONE.
$ MINE=1 sbatch -Q -W -o out --export=NONE --wrap env; cut -d= -f1 out | grep -xE 'MINE|HOME|LOGNAME|MAIL|PATH|PWD|OLDPWD|SHELL|USER' | LC_ALL=C sort
  HOME
  LOGNAME
  MAIL
  PATH
  PWD
  SHELL
  USER
