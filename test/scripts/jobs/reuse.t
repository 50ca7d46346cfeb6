# Jobs that follow one another in one supervisor get nothing of each other's, even by editing their script.
$ export SLOOP_CPUS=1
$ printf '#!/bin/sh\necho ${LEFT-unset} $(umask) $(ls -A $TMPDIR); touch $TMPDIR/left; echo "echo edited" >>$0; exit\n' >job.sh
$ (umask 077; LEFT=1 sbatch -Q -W -o a job.sh); sbatch -Q -W -o b job.sh; cat a b
  1 0077
  unset 0022
$ sbatch -Q -W -a 1-3 -o 'c%a' --wrap 'wc -l <$0; rm $0'; cat c1 c2 c3 | uniq | wc -l
  1
