# The login node runs commands on the run's own queue, under any user name, and passes on their streams and status.
$ run() { sloop run -q --ssh "$@" -- bash -c 'there() { ssh -F "$SLOOP_SSH_CONFIG" "$@"; }; '"$(cat)"; }
$ run -c ci <<'END'
> there docker@sloop "sbatch --parsable -W -o $PWD/out --wrap 'echo \$SLURM_JOB_PARTITION'"; cat out; sacct -nXP -o State
> echo in | there sloop 'cat; echo err >&2; [ "$PWD" = "$HOME" ] && exit 7' || echo "status $?"
> there sloop 'kill -TERM $$' || echo "status $?"
> there -o SetEnv=COLOUR=red sloop 'echo $COLOUR'
> ssh -F /dev/null -o UserKnownHostsFile=${SLOOP_SSH_KEY%/*}/known_hosts -i "$SLOOP_SSH_KEY" -p "$SLOOP_SSH_PORT" root@127.0.0.1 echo by hand
> END
  1
  normal
  COMPLETED
  in
  status 7
  status 255
  red
  by hand
! err
# A login shell finds the commands, although the profile resets PATH: with a command, with a script as its input, and at a prompt.
$ echo 'PATH=/usr/bin:/bin; export FROM_PROFILE=yes' >~/.profile
$ run -c ci <<'END'
> ask='echo "got $FROM_PROFILE $(sinfo -h -o %P)"'
> there sloop "bash -l -c '$ask'"; echo "$ask" | there -T sloop
> for shell in '' 'bash -l' 'sh -l'; do printf '%s\nexit\n' "$ask" | there -tt sloop $shell 2>/dev/null | grep -o 'got yes [a-z*]*'; done
> END
  got yes normal*
  got yes normal*
  got yes normal*
  got yes normal*
  got yes normal*
# Nothing is lost of a long stream, with or without a terminal. A process in the background does not hold a terminal's session open.
$ run <<'END'
> seq 300000 | there sloop cat | cmp - <(seq 300000)
> there -tt sloop 'tty | cut -c1-5; nohup sleep 1000 2>/dev/null >/dev/tty & seq 50000' 2>/dev/null </dev/null | tr -d '\r' | sed -n '1p;$p'
> END
  /dev/
  50000
# A command ends when its reader does.
$ run <<<'there sloop yes | head -n 1'
  y
# A job that was submitted over ssh counts in the verdict, and the run leaves no login behind.
$ run >/dev/null 2>&1 <<<'there sloop "sbatch -o /dev/null --wrap false; sleep 1000 >/dev/null 2>&1 &"'
? 1
# A session begins at home, so the guard stops one that would clean up there.
$ touch ~/precious; for how in '' 'bash -l -c'; do
>   SHLVL=0 run >/dev/null 2>&1 <<<"there sloop $how ${how:+\\\"}'cd /no/such/place; rm -f precious'${how:+\\\"}; true"; echo $? $(ls ~/precious | wc -l)
> done
  1 1
  1 1
