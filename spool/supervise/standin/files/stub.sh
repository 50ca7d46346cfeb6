# A dry run: before each command, a function is put in front of the program that it names.
IFS= read -r sloop_utilities <"$sloop_files/../utilities"
sloop_spares=${sloop_files%/stand-ins-*}/directories
sloop_stub() { SLOOP_BLANK=${sloop_blank-} "$sloop_files/stub/sloop-stub" "$@"; }

# sloop_prepare STATUS STATUSES COMMAND FILE LINE FUNCTION ARGUMENT... LAST-ARGUMENT is the DEBUG trap.
sloop_prepare() {
  [[ $4 = "$sloop_files"/* || $3 = *sloop_* ]] && return 0
  sloop_skip= sloop_blank=
  sloop_before "$@"
  sloop_previous=("$3" "$4" "$5" "$6")
  [[ $4 != "$0" ]] || sloop_prepare_next "$4" "$5" "$6" "${@:7:$# - 7}"
  case $3 in
    *[\<\>]*) ;;
    echo\ * | \[* | \(\(* | for\ * | case\ * | export\ * | local\ * | printf\ * | cd\ * | module\ *) return 0 ;;
    *\ *) ;;
    *=*) return 0 ;;
  esac
  local sloop_site=$'\036'$5:$3$'\037' sloop_steps
  sloop_at "$4" "$5" "$6"
  if [[ ${sloop_prepared-} != *"$sloop_site"* ]]; then
    sloop_event failed 0 '' '' "$3"
    sloop_prepared=$sloop_site$(sloop_ask prepare)${sloop_prepared:+${sloop_prepared:0:32768}}
  fi
  sloop_steps=${sloop_prepared#*"$sloop_site"}
  set -- "${@:7:$# - 7}"
  [[ $- = *u* ]] && set +u && sloop_steps=${sloop_steps%%$'\036'*}$'\nset -u'
  eval "${sloop_steps%%$'\036'*}"
  return 0
}

# sloop_prepare_next FILE LINE FUNCTION ARGUMENT... is for the files of a loop or a block, which no trap comes ahead of.
sloop_prepare_next() {
  local sloop_options=$-
  sloop_at "$1" "$2" "$3"
  if [[ -z ${sloop_ahead+set} ]]; then
    sloop_event failed 0 '' '' ''
    sloop_ahead=$(sloop_ask prepare-ahead)
  fi
  shift 3
  set +u
  eval "$sloop_ahead"
  [[ $sloop_options != *u* ]] || set -u
}

sloop_program() {
  [[ ${1-} && $1 != *[![:alnum:]_./+@%:,~-]* && $1 != -* && $sloop_utilities != *" $1 "* ]] || return 0
  [[ $SLOOP_STUB = all || $SLOOP_STUB = *,"${1##*/}",* || $1 = */* ]] || return 0
  declare -F -- "$1" >/dev/null || compgen -b -X "!$1" >/dev/null && return 0
  sloop_wrap "$1" stub
}

# sloop_launcher PROGRAM ARGUMENT... is for a real program that may be given the path of a chosen one.
sloop_launcher() {
  local sloop_word
  for sloop_word in "${@:2}"; do
    [[ $sloop_word = */* && $SLOOP_STUB = *,"${sloop_word##*/}",* && $(type -t -- "$1") = file && $1 != *[![:alnum:]_./+-]* ]] && sloop_wrap "$1" stub && break
  done
}

# A search goes through the stand-in only where its answer is not wanted.
sloop_forgiving() { [[ $SLOOP_STUB != all ]] || declare -F "$1" >/dev/null || { sloop_wrap "$1" stub; sloop_forgiven+=" $1 "; }; }
sloop_answering() { [[ ${sloop_forgiven-} != *" $1 "* ]] || unset -f "$1"; }

# A stand-in has ended before it can be killed, and a cluster allows higher limits.
sloop_lenient() { [[ $SLOOP_STUB != all ]] || declare -F "$1" >/dev/null || sloop_wrap "$1" try; }
sloop_try() { builtin "$@" 2>/dev/null || [[ $1${2-} != kill-0 ]]; }

# exec and command would pass the function by, and the script's own DEBUG trap would replace ours.
sloop_instead_of() {
  case $1 in
    exec) exec() { unset -f exec; builtin exec "$sloop_files/stub/sloop-stub" "$@"; } ;;
    trap) trap() { unset -f trap; [[ $1 = - ]] && set -- ''; builtin trap -- "$sloop_debug_trap${1:+; $1}" DEBUG; } ;;
    command) command() { unset -f command; sloop_stub "$@"; } ;;
  esac
}

# sloop_stood_in KIND NAME records what was missing.
sloop_stood_in() {
  [[ $1 != source ]] || sloop_absent=yes
  sloop_stub --missing "$1" "$2"
}

# sloop_variable NAME is for one that set -u needs, and that a module or a missing file may have set.
sloop_variable() {
  [[ $SLOOP_STUB = all && ${sloop_absent-} && $sloop_options = *u* && -z ${!1+set} ]] || return 0
  export "$1=$sloop_spares/\$$1"
  sloop_stood_in variable "$1"
}

# sloop_blank NAME... notes a variable that is set and empty, as it is from a stand-in's output.
sloop_blank() {
  local sloop_name
  for sloop_name; do [[ ${!sloop_name-unset} ]] || sloop_blank=yes; done
}

sloop_output() {
  [[ $SLOOP_STUB = all && ${1-} = ?*/* && ! -d ${1%/*} ]] || return 0
  command mkdir -p -- "${1%/*}" && sloop_stood_in directory "${1%/*}"
}

sloop_input() {
  [[ $SLOOP_STUB = all && ${1-} && ! -e $1 ]] || return 0
  sloop_output "$1"
  : >"$1" && sloop_stood_in input "$1"
}

# sloop_source [FILE] is given the file where its name can be worked out beforehand.
sloop_source() { [[ $SLOOP_STUB != all || -e ${1-} ]] || sloop_intercept_source; }

# sloop_make_directory DIRECTORY enters a stand-in for it.
sloop_make_directory() {
  local sloop_spare=$sloop_spares/${2#/}
  sloop_stood_in directory "$2"
  { command mkdir -p -- "$2" && builtin "$1" -- "$2"; } 2>/dev/null || { command mkdir -p "$sloop_spare" && builtin "$1" "$sloop_spare"; }
}
