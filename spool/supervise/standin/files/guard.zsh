# The guard for a zsh, which cannot be watched. It knows a command by its name and line alone.

# sloop_ask QUESTION KIND DETAIL
sloop_ask() {
  local fields=("$2" 1 '' "${sloop_place%:*}" "${sloop_place##*:}" "$sloop_function" 0 "$PWD" "$3" "$sloop_program" "::${sloop_place%:*}")
  (exec -a sloop-guard "${SLOOP_PATH%%:*}/../../bin/sloop" "$1" "${(pj:\x1f:)fields}"$'\x1e')
}
sloop_stop() { [[ $(sloop_ask stop "$@") != stop ]] || builtin kill -KILL $$; }
sloop_empty() { sloop_stop empty-variable "$1"; }

sloop_guarded() {
  local sloop_program=$1 sloop_place=${funcfiletrace[2]} sloop_function=${funcstack[3]:#*/*} sloop_path sloop_run=builtin
  shift
  ((${+sloop_known[$sloop_place$sloop_program]})) || sloop_known[$sloop_place$sloop_program]=$(sloop_ask tests empty-variable '')
  eval "${sloop_known[$sloop_place$sloop_program]}" || :
  [[ $sloop_program = (rm|mv) ]] && { command "$sloop_program" "$@"; return; }
  ((${+functions[sloop_cd]})) && sloop_run=sloop_cd
  $sloop_run "$sloop_program" "$@" 2>/dev/null && return
  print -ru2 -- "${sloop_place%:*}:$sloop_program:${sloop_place##*:}:${$($sloop_run "$sloop_program" "$@" 2>&1)#*:*:*:}"
  sloop_stop no-directory "${@[-1]-}"
  return 1
}

typeset -gA sloop_known
function cd pushd rm mv { setopt localoptions noxtrace noksharrays; sloop_guarded "${funcstack[1]}" "$@"; }
