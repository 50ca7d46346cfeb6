# A job has a TMPDIR of its own, which its tasks share and which goes with it.
$ TMPDIR=/tmp sbatch -Q -W -o out --wrap 'echo $TMPDIR >dir; [ $SLURM_TMPDIR = $TMPDIR ] && stat -c %a $TMPDIR
> mkdir -p $TMPDIR/a/b; srun touch $TMPDIR/a/b/c; chmod 500 $TMPDIR/a/b $TMPDIR/a; srun sh -c "ls \$TMPDIR"'; cat out
  700
  a
$ test -e "$(cat dir)"
? 1

# A job that it submits has another.
$ sbatch -Q -W -o out --wrap 'echo $TMPDIR; sbatch -Q -W -o inner --wrap "echo \$TMPDIR; echo \$SLURM_TMPDIR"'; sort -u out inner | wc -l
  2

# SCRATCH lasts from one job to the next, unless the user has one.
$ sbatch -Q -W -o out --wrap 'echo kept >$SCRATCH/file'; srun -Q sh -c 'cat $SCRATCH/file'
  kept
$ cat ~/.local/share/sloop-scratch/file
  kept
$ SCRATCH=/my/own srun -Q printenv SCRATCH
  /my/own

# A TMPDIR that cannot be made gives way to the job's own.
$ TMPDIR=/proc/none sbatch -Q -W -o out --wrap 'touch $TMPDIR/file && echo usable'; cat out
  [...] error: Unable to create TMPDIR [/proc/none]: No such file or directory
  [...] error: Setting TMPDIR to /.../sloop-job-...
  usable

# Only a user who has no home to write in gets a SCRATCH that goes with the spool.
$ rm -r ~/.local/share/sloop-scratch; touch ~/.local/share/sloop-scratch; srun -Q sh -c 'echo ${SCRATCH#$SLOOP_SPOOL}'
  /scratch
