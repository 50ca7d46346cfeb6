# sloop init replaces nothing unless told to, and then keeps the old file.
$ echo '# mine' >$SLOOP_CONF; sloop init fifo
! sloop init: error: ...cluster.toml exists: --force replaces it, and --output writes elsewhere
? 1
$ sloop init --force fifo; cat $SLOOP_CONF.bak
  Wrote ...cluster.toml
  # mine
$ sloop init lifo
! sloop init: error: there is no preset "lifo": choose from backfill, ci, fair-share, fifo, first-course, gpu-farm
? 1
# An export holds the changes made by command, and its import is the same cluster.
$ scontrol update PartitionName=gpus MaxTime=90; sloop export site >/dev/null; sinfo -N -o '%N %P %z %m %G %l' >before
$ sloop export site
! sloop export: error: site/slurm.conf exists: --force replaces it
? 1
$ sloop init --from site -o twin.toml >/dev/null 2>&1
$ SLOOP_SPOOL=$PWD/other SLOOP_CONF=twin.toml sinfo -N -o '%N %P %z %m %G %l' | diff before -; SLOOP_SPOOL=$PWD/other sloop stop
# What the commands print makes a twin too.
$ { scontrol show config; scontrol show nodes; scontrol -o show partitions; } >saved; sloop init --from saved -o - 2>/dev/null | grep -A3 '"gpus"'
  name = "gpus"
  nodes = "borg-gpu"
  max_time = "90m"
