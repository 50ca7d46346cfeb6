# A login shell's profile has reset PATH, as Debian's does and a cluster's does not.
# The job's own comes back. What the profile put ahead of the system's directories stays ahead.
sloop_rest=${PATH-}: sloop_ahead= sloop_behind= sloop_system=
while [ -n "$sloop_rest" ]; do
  sloop_dir=${sloop_rest%%:*} sloop_rest=${sloop_rest#*:}
  case $sloop_dir in /usr/local/sbin | /usr/local/bin | /usr/sbin | /usr/bin | /sbin | /bin) sloop_system=1 ;; esac
  case :$SLOOP_JOB_PATH: in
    *:"$sloop_dir":*) ;;
    *) if [ -n "$sloop_system" ]; then sloop_behind=$sloop_behind:$sloop_dir; elif [ -n "$sloop_dir" ]; then sloop_ahead=$sloop_ahead$sloop_dir:; fi ;;
  esac
done
PATH=$sloop_ahead$SLOOP_JOB_PATH$sloop_behind
unset sloop_rest sloop_ahead sloop_behind sloop_system sloop_dir
