# Jobs that follow one another in one supervisor get nothing of each other's, even by editing their script.
$ export SLOOP_CPUS=1
$ printf '#!/bin/sh\necho ${LEFT-unset} $(umask) $(ls -A $TMPDIR); touch $TMPDIR/left; echo "echo edited" >>$0; exit\n' >job.sh
$ (umask 077; LEFT=1 sbatch -Q -W -o a job.sh); sbatch -Q -W -o b job.sh; cat a b
  1 0077
  unset 0022
$ sbatch -Q -W -a 1-3 -o 'c%a' --wrap 'wc -l <$0; rm $0'; cat c1 c2 c3 | uniq | wc -l
  1

# Nor do they find what another left beside its script. That one is told that it is gone.
$ sbatch -Q -W -a 1-3 -o 'd%a' --wrap 'cd $(dirname $0); ls; touch left'; sort -u d1 d2 d3
  sloop: "left", which the job wrote beside its script, is removed. On a cluster that directory is read-only: use $SLURM_SUBMIT_DIR, not that of $0.
  slurm_script

# A stream that names a descriptor does not reach the spool's log.
$ sbatch -Q -W -o /dev/stdout -e /dev/stderr --wrap 'echo stray; echo stray >&2'; grep -c stray $SLOOP_SPOOL/log
  0
? 1
