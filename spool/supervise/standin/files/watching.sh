# What a watched bash does when something may be wrong. It only writes events to the file
# SLOOP_WATCH, in the form of package finding: what they come to is decided there.
sloop_loaded=yes

sloop_restore() {
  [[ $sloop_flags != *a* ]] || set -a
  [[ $sloop_flags != *v* ]] || set -v
  [[ $sloop_flags != *x* ]] || set -x
}

# sloop_at FILE LINE FUNCTION says where the command stands.
sloop_at() {
  sloop_file=$1 sloop_line=$2 sloop_function=
  [[ $3 = source ]] || sloop_function=$3
}

# sloop_at_caller is for a function that a wrapper has called.
sloop_at_caller() { sloop_at "${BASH_SOURCE[3]-}" "${BASH_LINENO[2]}" "${FUNCNAME[4]+${FUNCNAME[3]}}"; }

# sloop_event KIND STATUS FLAGS DETAIL COMMAND
sloop_event() {
  local sloop_outer=${BASH_LINENO[${#BASH_LINENO[@]} - 2]}
  builtin printf -v sloop_record '%s\037' "$1" "$2" "$3" "$sloop_file" "$sloop_line" "$sloop_function" "$sloop_outer" "$PWD" "${4:0:1024}" "${5:0:4096}"
  sloop_record+=:$sloop_shell$'\036'
}

# sloop_note writes an event once, however often a loop comes to it.
sloop_note() {
  local sloop_site=$'\036'"$1 $2 $3 $4 $sloop_file $sloop_line $5"$'\036' sloop_all=
  [[ ${sloop_seen-} = *"$sloop_site"* ]] && return 0
  [[ ${#sloop_site} -gt 1024 ]] || sloop_seen=$sloop_site${sloop_seen:+${sloop_seen:0:8192}}
  sloop_event "$@"
  [[ -s $SLOOP_WATCH ]] && IFS= read -r -d '' sloop_all <"$SLOOP_WATCH"
  [[ $sloop_all = *"$sloop_record"* || ${#sloop_all} -gt 262144 ]] || builtin printf %s "$sloop_record" >>"$SLOOP_WATCH"
} 2>/dev/null

# sloop_failed STATUS STATUSES COMMAND FILE LINE FUNCTION LAST-ARGUMENT is the ERR trap.
sloop_failed() {
  local sloop_text=$3 sloop_state= sloop_argument=$7 sloop_last=$7
  [[ $4 = "$sloop_files"/* ]] && return "$1"
  sloop_at "$4" "$5" "$6"
  [[ $3 = 'return "$sloop_status"' ]] && sloop_text=$sloop_called
  [[ $- = *e* ]] && sloop_state=e
  [[ $BASH_SUBSHELL = 0 ]] || sloop_state+=s
  case $sloop_text in
    source\ * | .\ *) sloop_source_is_here || sloop_state+=a ;;
    *) if [[ -d $7 ]]; then sloop_state+=d; elif [[ ! -e $7 && ! -L $7 ]]; then sloop_state+=a; fi ;;
  esac
  case $sloop_shell:$sloop_text in
    *:builtin\ cd\ * | *:command\ cd\ *) sloop_stop no-directory "$7" "$sloop_text" ;;
    *':-c #:cd '* | *':-c #:pushd '*) sloop_stop no-directory "$7" "$sloop_text" ;;
  esac
  sloop_note failed "$1" "$sloop_state" "$2" "$sloop_text"
  return "$1"
}

# sloop_expand WORD sets sloop_last. It expands the word again, where that can have no effect of its own.
sloop_expand() {
  case $1 in
    *[\`\(=?]*) return 1 ;;
    *[\$\"\'~\\*]*) sloop_last=$(set +u; eval "builtin printf %s $1") ;;
    *) sloop_last=$1 ;;
  esac
}

sloop_source_is_here() {
  local sloop_word=${sloop_text#* }
  sloop_expand "${sloop_word%% *}" || sloop_last=$sloop_argument
  [[ -f $sloop_last && -r $sloop_last || -p $sloop_last ]] && return 0
  local IFS=: sloop_dir
  for sloop_dir in $PATH; do [[ $sloop_last != */* && -f $sloop_dir/$sloop_last ]] && return 0; done
  return 1
}

# sloop_before STATUS STATUSES COMMAND FILE LINE FUNCTION is the DEBUG trap.
sloop_before() {
  [[ $4 = "$sloop_files"/* ]] && return 0
  [[ ${sloop_sh-} ]] && unset -f -- "$sloop_sh" && sloop_sh=
  if [[ $2 = *[1-9]*[!0-9]* && ${sloop_previous+set} ]]; then
    sloop_at "${sloop_previous[@]:1}"
    sloop_note pipeline "$1" '' "$2" "$sloop_previous"
  fi
  case $3 in
    rm\ * | mv\ *) ;;
    source\ *activate* | .\ *activate* | source\ *conda.sh* | .\ *conda.sh* | source\ *mamba.sh* | .\ *mamba.sh* | \
      source\ */profile.d/*mod* | .\ */profile.d/*mod* | source\ */init/* | .\ */init/*)
      local sloop_text=$3 sloop_last= sloop_argument=
      sloop_source_is_here && ! sloop_is_mapped_conda "$sloop_last" || sloop_intercept_source
      ;;
    source\ /etc/profile | .\ /etc/profile) sloop_intercept_source ;;
    PATH=*envs/* | export\ PATH=*envs/*) [[ ${SLOOP_STUB-} = all ]] || { sloop_at "$4" "$5" "$6"; sloop_load_conda; sloop_conda_on_path "$3"; } ;;
    # The real conda's function knows nothing of sloop.toml.
    conda\ * | mamba\ * | micromamba\ *) [[ -z ${SLOOP_CONDA-} || ${SLOOP_STUB-} = all ]] || sloop_wrap "${3%% *}" conda ;;
    *[/\ ]rm\ * | *[/\ ]mv\ * | *-delete*)
      sloop_at "$4" "$5" "$6"
      sloop_guard "$3"
      [[ $3 != *rsync\ * || ! -s $SLOOP_WATCH || ${SLOOP_STUB-} ]] || sloop_stop mirroring '' "$3"
      ;;
    find\ * | ls\ * | echo\ *) [[ ${sloop_xargs-} ]] && sloop_at "$4" "$5" "$6" && sloop_guard "$3" ;;
    sh\ * | /bin/sh\ * | */*.sh*) [[ ${SLOOP_STUB-} ]] || sloop_intercept_sh "$3" ;;
  esac
  return 0
}

# sloop_intercept_sh COMMAND has bash run this one command that is meant for sh, which can be neither
# watched nor guarded. Outside a rehearsal, it does so only where the guard may be needed.
sloop_intercept_sh() {
  local sloop_last sloop_name sloop_body= sloop_rest=${1#* } sloop_posix=
  sloop_expand "${1%% *}" && [[ $sloop_last != *[![:alnum:]_./+-]* ]] && ! declare -F -- "$sloop_last" >/dev/null || return 0
  sloop_name=$sloop_last
  case $sloop_name in
    sh | /bin/sh)
      [[ $(type -P "$sloop_name") -ef /bin/sh ]] || return 0
      sloop_expand "${sloop_rest%% *}" || sloop_last=
      ;;
    /usr/* | /opt/*) return 0 ;;
    */*.sh) [[ -x $sloop_name ]] || return 0 ;;
    *) return 0 ;;
  esac
  [[ -f $sloop_last ]] && IFS= read -r -d '' -n 65536 sloop_body <"$sloop_last"
  [[ $sloop_name != *.sh || ${sloop_body// /} = '#!/bin/sh'$'\n'* || $sloop_body = $'#!/usr/bin/env sh\n'* ]] || return 0
  case ${sloop_body:-$1} in
    *cd[[:blank:]]* | *rm[[:blank:]]* | *mv[[:blank:]]*) ;;
    *) [[ $sloop_body && $SLOOP_WATCH = */sloop-run-* ]] || return 0 ;;
  esac
  [[ -o posix ]] && sloop_posix=yes && set +o posix
  sloop_wrap "$sloop_name" as_sh
  sloop_sh=$sloop_name sloop_sh_caller=${BASHPID-}
  [[ -z $sloop_posix ]] || set -o posix
}

# A process that was forked for this one command becomes it, so that a signal to $! reaches it.
sloop_as_sh() {
  [[ $1 = *.sh ]] || shift
  [[ $sloop_sh_caller = "${BASHPID-}" ]] || SLOOP_SH=1 exec "$BASH" "$@"
  SLOOP_SH=1 "$BASH" "$@"
}

sloop_not_found() {
  sloop_at "${BASH_SOURCE[2]-}" "${BASH_LINENO[1]}" "${FUNCNAME[3]+${FUNCNAME[2]}}"
  [[ ${SLOOP_STUB-} = all ]] && exec "$sloop_files/stub/sloop-stub" "$@"
  # "command conda" has passed over the function that stands for it.
  [[ $1 = conda && ${2-} = shell.* && ${3-} = hook ]] && return 0
  sloop_say_not_found "$1"
}

sloop_say_not_found() {
  sloop_note not-found 127 '' "$1" ''
  builtin printf '%s: line %s: %s: command not found\n' "${sloop_file:-$0}" "$sloop_line" "$1" >&2
  return 127
}

sloop_ask() { exec -a sloop-guard "$sloop_files/../bin/sloop" "$1" "$sloop_record"; }

# sloop_stop KIND DETAIL COMMAND returns only if the script may go on. No trap of its own must run.
sloop_stop() {
  sloop_event "$1" 1 '' "$2" "$3"
  case $(sloop_ask stop) in
    stop) sloop_end ;;
    astray) sloop_astray=$sloop_record ;;
  esac
}

sloop_end() {
  builtin kill -KILL $$ "${BASHPID:-$$}"
  builtin trap - EXIT
  exit 1
}

# sloop_guard COMMAND ARGUMENT... asks once what to test before that command, and tests it.
sloop_guard() {
  [[ $1 = *\ \$* || $1 = *\ \"\$* || $1 != *\ * ]] || return 0
  local sloop_path sloop_text=$1 sloop_site=$'\036'"$sloop_file $sloop_line $1"$'\037' sloop_tests
  if [[ ${sloop_known-} != *"$sloop_site"* ]]; then
    sloop_event empty-variable 1 '' '' "$1"
    sloop_known=$sloop_site$(sloop_ask tests)${sloop_known:+${sloop_known:0:16384}}
  fi
  sloop_tests=${sloop_known#*"$sloop_site"}
  shift
  eval "${sloop_tests%%$'\036'*}"
}

# A dry run can do no harm, and lacks the site's variables as it lacks the site.
sloop_empty() {
  [[ ${SLOOP_STUB-} = all ]] || { sloop_stop empty-variable "$1" "$sloop_text"; return 0; }
  sloop_skip=${1:-PATH}
  sloop_stood_in variable "$sloop_skip"
}

# sloop_name_called PROGRAM is for a trap, under which bash tells the text of the command before it.
sloop_name_called() { [[ " $sloop_called " = *[\ \\]"$1 "* && ($sloop_called = *\$* || -z ${sloop_traps-}) ]] || sloop_called=$1; }

sloop_remove() {
  local sloop_path
  sloop_at_caller
  sloop_name_called "$1"
  for sloop_path in "${@:2}"; do
    [[ ${sloop_astray-} && $sloop_path = [!/-]* ]] || continue
    sloop_record=$sloop_astray sloop_astray=
    [[ $(sloop_ask strayed) = stop ]] && sloop_end
  done
  sloop_guard "$sloop_called" "${@:2}"
  [[ ${sloop_skip-} ]] && return 0
  if [[ ${SLOOP_STUB-} ]]; then sloop_stub "$@"; else command "$@"; fi
}

# A mkdir that fails may keep the cd after it from being tried.
sloop_make() {
  local sloop_result=0 sloop_run=command
  declare -F sloop_cd >/dev/null && sloop_run=sloop_cd
  "$sloop_run" "$@" || sloop_result=$?
  sloop_at_caller
  [[ $sloop_result = 0 ]] || sloop_stop no-directory "${*: -1}" "$sloop_called"
  return "$sloop_result"
}

sloop_enter() {
  sloop_name_called "$1"
  local sloop_text=$sloop_called sloop_target= sloop_error sloop_run=builtin
  [[ $# = 1 ]] || sloop_target=${*: -1}
  sloop_at_caller
  # The commonest forms need no asking.
  case $sloop_target:${sloop_text//[\"\{\}]/} in
    "${SLURM_SUBMIT_DIR:-/}":cd\ \$SLURM_SUBMIT_DIR | [!:]*:cd\ \$\(* | [!:/-]*) ;;
    *) sloop_guard "$sloop_text" "${@:2}" ;;
  esac
  if [[ ${SLOOP_STUB-} = all ]]; then
    [[ ${sloop_skip-} ]] && sloop_target=$sloop_spares/\$$sloop_skip/${sloop_target#/}
    [[ -z $sloop_target || $sloop_target = [-+]* || -d $sloop_target ]] || { sloop_make_directory "$1" "$sloop_target"; return $?; }
    [[ ${sloop_skip-} ]] && set -- "$1" "$sloop_target"
  fi
  declare -F sloop_cd >/dev/null && sloop_run=sloop_cd
  if "$sloop_run" "$@" 2>/dev/null; then
    [[ $sloop_target != /* ]] || sloop_astray=
    return 0
  fi
  # Bash would name this file in its message, and not the script.
  sloop_error=$("$sloop_run" "$@" 2>&1 >/dev/null)
  builtin printf '%s: line %s: %s\n' "${sloop_file:-$0}" "$sloop_line" "$1: ${sloop_error#*: "$1": }" >&2
  # With no text to read, only the ERR trap can tell whether the script looks at the status.
  [[ $sloop_shell = *':-c #' ]] || sloop_stop no-directory "$sloop_target" "$sloop_text"
  return 1
}

# A real conda's activate knows nothing of sloop.toml.
sloop_is_mapped_conda() { [[ ${SLOOP_CONDA-} && $1 = */bin/activate && -d ${1%/bin/activate}/condabin ]]; }

sloop_load_conda() { declare -F sloop_conda_command >/dev/null || builtin source "$sloop_files/conda.sh"; }

sloop_conda() {
  sloop_at_caller
  [[ ${SLOOP_STUB-} = all ]] && { sloop_stub "$@"; return $?; }
  sloop_load_conda
  sloop_conda_command "$@"
}

sloop_activate_by_file() {
  sloop_at "${BASH_SOURCE[2]-}" "${BASH_LINENO[1]}" ''
  [[ ${SLOOP_STUB-} = all ]] && { sloop_stood_in source "activate $*"; return 0; }
  sloop_load_conda
  sloop_conda_activate conda "$@"
}

# sloop_intercept_source has the next source go through a function. No other may, as
# what a file declares would be local to that.
sloop_intercept_source() {
  sloop_posix=
  [[ -o posix ]] && sloop_posix=yes && set +o posix
  sloop_wrap source sourced
  sloop_wrap . sourced
}

sloop_sourced() {
  local sloop_result=2
  unset -f source .
  [[ $sloop_posix ]] && set -o posix
  sloop_at_caller
  # As in a login shell, the job's PATH outlasts that file.
  if [[ ${2-} = /etc/profile && -e $2 ]]; then
    local SLOOP_JOB_PATH=$PATH
    builtin source "$2" || :
    builtin source "$sloop_files/login.sh"
    return 0
  fi
  if [[ -e ${2-} || ${2-} != */* && $(type -P -- "${2-}") ]] && ! { [[ $# -gt 2 ]] && sloop_is_mapped_conda "$2" && local CONDA_EXE=${2%activate}conda; }; then
    # With no arguments of its own, the file would see this function's.
    sloop_result=$2; shift 2
    builtin source "$sloop_result" "$@"
    return $?
  fi
  [[ ${SLOOP_STUB-} = all ]] && { sloop_stood_in source "${2-}"; return 0; }
  sloop_load_conda
  sloop_conda_source "${@:2}" && return 0 || sloop_result=$?
  [[ $sloop_result = 2 ]] && builtin printf '%s: line %s: %s: No such file or directory\n' "${sloop_file:-$0}" "$sloop_line" "${2-}" >&2
  return 1
}

# A plain wait drops the statuses of all that it waits for. A subshell can list only the
# jobs that still run, so those that have ended are known by their status alone.
sloop_wait() {
  local sloop_number=0 sloop_misses=0 sloop_job sloop_jobs
  sloop_at_caller
  [[ $# = 1 ]] && sloop_jobs=$'\n'$(jobs -r)
  while [[ $# = 1 && $sloop_misses -lt 32 ]]; do
    sloop_number=$((sloop_number + 1)) sloop_misses=$((sloop_misses + 1)) sloop_job=
    jobs -p "%$sloop_number" >/dev/null 2>&1 || continue
    sloop_misses=0
    builtin wait "%$sloop_number" && continue
    set -- "$?"
    if [[ $sloop_jobs = *$'\n'"[$sloop_number]"* ]]; then
      sloop_job=${sloop_jobs#*$'\n'"[$sloop_number]"???*  }
      sloop_job=${sloop_job%%$'\n['[0-9]*}
    fi
    sloop_note background "$1" '' '' "$sloop_job"
  done
  [[ $sloop_number = 0 ]] || set -- wait
  builtin "$@"
}

# The script's ERR trap runs after ours, and only the script's own is ever listed.
sloop_trap() {
  local sloop_status=0
  builtin trap -- "${sloop_own_trap--}" ERR
  builtin "$@" || sloop_status=$?
  shift
  [[ ${1-} = -- ]] && shift
  if [[ ${1-} != -[lp] && " $* " = *\ [Ee][Rr][Rr]\ * ]]; then
    sloop_own_trap=$1
    [[ $# = 1 || $1 = - ]] && unset sloop_own_trap
  fi
  builtin trap -- "$sloop_trap${sloop_own_trap:+; $sloop_own_trap}" ERR
  return "$sloop_status"
}

[[ -z ${SLOOP_STUB-} ]] || builtin source "$sloop_files/stub.sh"
