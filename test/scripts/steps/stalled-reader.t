# An srun that is told to end does not wait for ever for a reader that has stalled.
$ printf '[cluster]\nkill_wait = "1s"\n' >$SLOOP_CONF
$ mkfifo stalled; exec 7<>stalled
$ srun sh -c 'head -c 100000 /dev/zero | tr "\0" "\n"; touch written; exec sleep 600' >stalled 2>err 7>&- &
$ eventually '[ -e written ]'; kill $!; wait $!; echo "status $?"; tail -n 1 err
  status 1
  srun: error: Timed out waiting for job step to complete
$ settle
