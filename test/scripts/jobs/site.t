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

# They are told what the job asked for and how its steps ended. The job is completing until the epilog is over.
$ cp hook plain; printf '#!/bin/sh\ncd $SLURM_JOB_WORK_DIR; env >$SLURM_SCRIPT_CONTEXT; echo >>begun; until [ -e go.$SLURM_SCRIPT_CONTEXT ]; do sleep 0.02; done; echo >>ended\n' >hook
$ touch go.prolog_slurmd; sbatch -Q --comment=mine -n 1 -e err --wrap 'srun false; exit 0'; eventually 'grep DERIVED epilog_slurmd'; await 2 COMPLETING
$ grep -E 'COMMENT|DERIVED|EXCLUSIVE|JOB_NTASKS|STD' epilog_slurmd | sort; touch go.epilog_slurmd; await 2 COMPLETED
  SLURM_JOB_COMMENT=mine
  SLURM_JOB_DERIVED_EC=256
  SLURM_JOB_EXCLUSIVE=NO
  SLURM_JOB_NTASKS=1
  SLURM_JOB_STDERR=<dir>/err
  SLURM_JOB_STDIN=/dev/null
  SLURM_JOB_STDOUT=slurm-%j.out

# A cancellation lets the prolog finish, and the script never runs.
$ rm go.prolog_slurmd begun ended; sbatch -Q --wrap 'touch ran'; eventually 'test -e begun'; scancel 3; await 3 COMPLETING
$ touch go.prolog_slurmd; await 3 CANCELLED; wc -l <ended; cp plain hook
  2

# A prolog that fails keeps the job from running.
$ sbatch -Q -W -J unfit --wrap 'touch ran'; sacct -nXP -j 4 -o State; sloop why 4 | grep -o "the site's prolog.*status 1"; test -e ran
  FAILED
  the site's prolog <dir>/hook failed with status 1
? 1
