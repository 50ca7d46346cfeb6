{ sloop_flags=$-; set +av; } 2>/dev/null
# The shells of a job read this first. It is quiet under set -x, and but for that line under set -v.
{
  # A login shell's profile may have reset PATH.
  case ":${PATH-}:" in
    *":${SLOOP_PATH-}:"*) ;;
    *)
      if [ -n "${SLOOP_JOB_PATH-}" ] && { [ -z "${BASH_VERSION-}" ] || shopt -q login_shell; }; then
        # The shell was started with the PATH of the moment, which may hold an environment.
        [ -z "${BASH_VERSION-}" ] || while IFS= read -r -d '' sloop_entry; do
          case $sloop_entry in PATH=*"$SLOOP_PATH"*) SLOOP_JOB_PATH=${sloop_entry#PATH=} ;; esac
        done </proc/self/environ || :
        unset sloop_entry
        . "${SLOOP_PATH%%:*}/../login.sh"
      else
        PATH=${SLOOP_PATH:+$SLOOP_PATH:}${PATH-}
      fi
      ;;
  esac
  [ -z "${SLOOP_UNMOUNTED-}" ] || . "${SLOOP_PATH%%:*}/../maps.sh"
  if [ -n "${SLOOP_BASH_ENV-}" ] && [ -n "${BASH_VERSION-}" ] && [ -r "$SLOOP_BASH_ENV" ]; then
    . "$SLOOP_BASH_ENV" 2>&9
  fi
  export SLOOP_MODULE_SHELL=$$
  # The first use of module decides what it is, so that other scripts pay nothing.
  if [ -n "${SLOOP_MODULES-}" ] || [ -z "${BASH_VERSION-}" ] || ! declare -F module >/dev/null; then
    module() { { . "${SLOOP_PATH%%:*}/../modules.sh"; } 2>/dev/null; module "$@"; }
    ml() { { . "${SLOOP_PATH%%:*}/../modules.sh"; } 2>/dev/null; ml "$@"; }
  fi
  case ${BASH_VERSION:+${SLOOP_WATCH-}} in ?*) . "${SLOOP_PATH%%:*}/../watch.sh" ;; esac
  case ${ZSH_VERSION:+${SLOOP_WATCH-}} in ?*) . "${SLOOP_PATH%%:*}/../guard.zsh" ;; esac
  # The files of a sloop.toml are for the job's first shell only, and are watched like its script.
  sloop_sources=${SLOOP_SOURCES:+$SLOOP_SOURCES
}
  unset SLOOP_SOURCES
  while [ -n "$sloop_sources" ]; do
    . "${sloop_sources%%
*}" 2>&9
    sloop_sources=${sloop_sources#*
}
  done
  unset sloop_sources
  case $sloop_flags in *a*) set -a ;; esac
  case $sloop_flags in *v*) set -v ;; esac
  unset sloop_flags
} 9>&2 2>/dev/null
