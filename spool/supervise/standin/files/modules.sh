# Defines module and ml: the host's own if it has a module system, else sloop's.
module() { eval "$("${SLOOP_PATH%%:*}/sloop-module" module "$@" || echo false)"; }
ml() { eval "$("${SLOOP_PATH%%:*}/sloop-module" ml "$@" || echo false)"; }

sloop_profile=$("${SLOOP_PATH%%:*}/sloop-module" host) || :
if [ -n "$sloop_profile" ]; then
  # Those scripts are written for neither set -e nor set -u.
  sloop_options=$-
  set +eu
  . "$sloop_profile"
  case $sloop_options in *e*) set -e ;; esac
  case $sloop_options in *u*) set -u ;; esac
fi
unset sloop_profile sloop_options
