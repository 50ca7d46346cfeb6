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
$ rm ~/.local/share/sloop-scratch

# Another queue counts its jobs from 1 too, and so has another SCRATCH.
$ export other="env SLOOP_SPOOL=$HOME/other"
$ $other srun -Q sh -c 'mkdir $SCRATCH/mine; echo ${SCRATCH#$HOME}'; $other sloop stop; srun -Q sh -c 'ls $SCRATCH'
  /.local/share/sloop-scratches/queue-...

# salloc's command has all three, so that a clean-up of $TMPDIR/* is never one of /*.
$ TMPDIR= salloc -Q sh -c 'touch ${TMPDIR:?}/a ${SLURM_TMPDIR:?}/b ${SCRATCH:?}/c; srun sh -c "ls \$TMPDIR; ls \$SCRATCH"'
  a
  b
  c

# A script's choice holds for its steps, even that of a shared directory.
$ sbatch -Q -W -o out --wrap 'export TMPDIR=/dev/shm; srun printenv TMPDIR'; cat out
  /dev/shm
