# A profile above the script, in its repository, goes with the job.
$ mkdir -p .git jobs bin
$ cat >sloop.toml <<'END'
> source = ["site.sh"]
> [variables]
> SITE = "lab-${SUFFIX:-a}"
> CHAIN = "x${CHAIN:-}"
> SBATCH_JOB_NAME = "named"
> [commands]
> quota-left = "echo 5 TB for"
> swap = 'echo "$2 $1"'
> uname = "uname -s | tr A-Z a-z | cut -c1-0$1"
> END
$ echo 'echo sourced; greet() { echo "hello $SITE"; }' >site.sh
$ printf '#!/bin/bash\ngreet; bash -c "echo $SLURM_JOB_NAME"; quota-left "a  b"; srun swap 1 2; echo x | xargs quota-left\n' >jobs/a.sh
$ SITE=mine sbatch -Q -W -o out jobs/a.sh; cat out
  sourced
  hello lab-a
  named
  5 TB for a  b
  2 1
  5 TB for x

# sh reads the files too, --export overrides a variable, and NONE keeps the site's.
$ sbatch -Q -W -o out --export=ALL,SITE=typed --wrap greet; cat out
  sourced
  hello typed
$ sbatch -Q -W -o out --export=NONE --wrap greet; tail -n 2 out
  sourced
  hello lab-a

# It is read at submission.
$ id=$(SUFFIX=b sbatch --parsable -H -o out --wrap 'greet; swap 3 4'); mv sloop.toml away; scontrol release $id; settle; mv away sloop.toml; cat out
  sourced
  hello lab-b
  4 3

# A job that a job submits from elsewhere has it too, and not twice.
$ sbatch -Q -W -o out --wrap 'cd /; sbatch -Q -W -o "$SLURM_SUBMIT_DIR/inner" --wrap "echo \$CHAIN; swap 5 6"'; cat inner
  sourced
  x
  6 5

# So have the jobs of srun and salloc. A stand-in that names itself gets the real program.
$ srun -Q printenv SITE; srun -Q swap 7 8; salloc -Q swap 9 0; srun -Q uname 1 | wc -c | tr -d ' '; salloc -Q uname 1 | wc -c | tr -d ' '
  lab-a
  8 7
  0 9
  2
  2
$ SLOOP_PROFILE=none srun -Q sh -c 'echo "[$SITE]"'
  []

# A mistake stops the submission.
$ printf '[variables]\nA = "1"\n[comands]\n' >sloop.toml; sbatch jobs/a.sh; srun true; sloop check jobs/a.sh jobs/a.sh
! sbatch: error: <dir>/sloop.toml:3: comands: unknown key; a profile has cluster, source, [variables], [paths], [conda] and [commands]
! srun: error: <dir>/sloop.toml:3: comands: unknown key; ...
! sloop check: error: <dir>/sloop.toml:3: comands: unknown key; ...
? 2

# What fails in a file to source is a finding.
$ echo 'source = "site.sh"' >sloop.toml; printf 'no-such-setup\ntrue\n' >site.sh
$ printf '#!/bin/bash\ntrue\n' >b.sh; sbatch -Q -W b.sh; sloop why | grep '  - '
    - ...site.sh:1: the program no-such-setup was not found
$ touch kept; printf 'cd /usr/no-such-place\nrm kept\n' >site.sh; sbatch -Q -W b.sh || sbatch -Q -W --wrap true || ls kept
  kept
