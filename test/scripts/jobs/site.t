# The site's prolog and epilog run for each node, in none of the user's environment.
$ cat >hook <<END
> #!/bin/sh
> echo \$SLURM_SCRIPT_CONTEXT \$SLURM_JOB_ID \$SLURMD_NODENAME \${MINE-unset} \$SLURM_JOB_EXIT_CODE2 >>$PWD/log
> [ \$SLURM_JOB_NAME != unfit ]
> END
$ chmod +x hook; printf '[site]\nprolog = "%s"\nepilog = "%s"\njob_stats = true\n[[nodes]]\nnames = "n[1-2]"\ncpus = 1\nmemory = "1G"\n' $PWD/hook $PWD/hook >$SLOOP_CONF
$ MINE=1 sbatch -Q -W -N 2 --mem=100 -o logs/out --wrap 'echo script >>log; exit 3'; cut -d' ' -f1 log; grep n2 log
  prolog_slurmd
  prolog_slurmd
  script
  epilog_slurmd
  epilog_slurmd
  prolog_slurmd 1 n2 unset
  epilog_slurmd 1 n2 unset 3:0

# A summary is left beside the output.
$ cat logs/slurm-1.stats
  Job:         1
  Name:        wrap
  ...
  State:       FAILED
  Exit code:   3:0
  Nodes:       n[1-2]
  ...
  Peak memory: ... MB of 200 MB (...%)

# A prolog that fails keeps the job from running.
$ sbatch -Q -W -J unfit --wrap 'touch ran'; sacct -nXP -j 2 -o State; sloop why 2 | grep -o "the site's prolog.*status 1"; test -e ran
  FAILED
  the site's prolog <dir>/hook failed with status 1
? 1
