# A script whose directory cannot be entered runs in /tmp, even if the directory is its user's own.
$ mkdir closed; chmod 0 closed; sbatch -Q -W -D closed -o "$PWD/out" --wrap pwd; chmod 700 closed; cat out
  [YYYY-MM-DDThh:mm:ss.fff] error: couldn't chdir to `<dir>/closed': Permission denied: going to /tmp instead
  [YYYY-MM-DDThh:mm:ss.fff] error: couldn't chdir to `<dir>/closed': Permission denied: going to /tmp instead
  /tmp

# A TMPDIR is made, one level deep. One that cannot serve gives way to another.
$ job() { TMPDIR=$1 sbatch -Q -W -o out --wrap 'touch $TMPDIR/probe.$$ && rm $TMPDIR/probe.$$ && echo usable'; sed 's/Setting TMPDIR to .*/Setting TMPDIR/' out; }
$ job new; stat -c %a new
  usable
  700
$ job deep/er
  [YYYY-MM-DDThh:mm:ss.fff] error: Unable to create TMPDIR [deep/er]: No such file or directory
  [YYYY-MM-DDThh:mm:ss.fff] error: Setting TMPDIR
  usable
$ touch file; job file
  [YYYY-MM-DDThh:mm:ss.fff] error: TMPDIR [file] is not a directory
  [YYYY-MM-DDThh:mm:ss.fff] error: Setting TMPDIR
  usable
$ job /usr
  [YYYY-MM-DDThh:mm:ss.fff] error: TMPDIR [/usr] is not writeable
  [YYYY-MM-DDThh:mm:ss.fff] error: Setting TMPDIR
  usable
