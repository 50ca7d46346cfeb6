# Defines module and ml: the host's own if it has a module system, else sloop's.
module() { eval "$("${SLOOP_PATH%%:*}/../../bin/sloop" module -- "$@" || echo false)"; }
ml() { eval "$("${SLOOP_PATH%%:*}/../../bin/sloop" module ml "$@" || echo false)"; }

for sloop_profile in "${MODULESHOME-/nonexistent}/init/sh" /etc/profile.d/lmod.sh /etc/profile.d/z00_lmod.sh /etc/profile.d/modules.sh; do
  if [ -z "${SLOOP_MODULES-}" ] && [ -r "$sloop_profile" ]; then
    ml() { if [ $# = 0 ]; then module list; else module load "$@"; fi; }
    # Those scripts are written for neither set -e nor set -u.
    sloop_options=$-
    set +eu
    . "$sloop_profile"
    case $sloop_options in *e*) set -e ;; esac
    case $sloop_options in *u*) set -u ;; esac
    break
  fi
done
unset sloop_profile sloop_options
