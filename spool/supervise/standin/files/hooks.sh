# The part of watch.sh that not every script needs.
sloop_null=/dev/null

# A function that stands in front of a command learns that command's text, before any
# expansion, in a redirection: by its first line BASH_COMMAND is another.
sloop_wrap() {
  eval "function $1"' {
    { sloop_flags=$-; set +axv; export -n sloop_flags; sloop_do || :; } 2>"${sloop_null#"${sloop_command:=$BASH_COMMAND}"}"
    sloop_called=$sloop_command; unset sloop_command
    sloop_'"$2 $1"' "$@" && sloop_status=0 || sloop_status=$?
    { sloop_restore; return "$sloop_status"; } 2>/dev/null
  }'
}
sloop_has() { [[ $sloop_text =~ $1 ]]; }

sloop_sources=
[[ $sloop_text = *trap* ]] && sloop_traps=yes
[[ $sloop_text = *source* || $sloop_text = *[[:space:]\;].\ * || $sloop_text = *eval* ]] && sloop_sources=yes
[[ $sloop_sources || $sloop_text = *cd[[:blank:]]* ]] && sloop_wrap cd enter
[[ $sloop_sources || $sloop_text = *pushd* ]] && sloop_wrap pushd enter
[[ $sloop_sources || $sloop_text = *rm[[:space:]\"\']* ]] && sloop_wrap rm remove
[[ $sloop_sources || $sloop_text = *mv[[:blank:]]* ]] && sloop_wrap mv remove
[[ $sloop_text = *mkdir*'&&'* ]] && sloop_has $'mkdir[^\n;]*&&[[:space:]\\\\]*(cd|pushd) ' && sloop_wrap mkdir make
[[ $sloop_sources || $sloop_text = *conda* || $sloop_text = *mamba* || $sloop_text = *envs/* ]] && . "$sloop_files/environments.sh"
sloop_debug='"$?" "${PIPESTATUS[*]}" "$BASH_COMMAND" "${BASH_SOURCE-}" "$LINENO" "${FUNCNAME-}"'
if [[ ${SLOOP_STUB-} ]]; then
  [[ ${sloop_trap-} ]] && set -E && sloop_shell=t$sloop_shell
  [[ $sloop_text = *trap*ERR* ]] && set +E && sloop_shell=${sloop_shell#t}
  set -T
  sloop_debug_trap="{ sloop_do prepare $sloop_debug"' "$@" "$_" || :; } 2>/dev/null'
  builtin trap "$sloop_debug_trap" DEBUG
  return 0
fi
[[ ${sloop_trap-} ]] || return 0

# errtrace takes the trap into functions and subshells. It would take the script's own there
# too, and it shows among the options, so a script that could tell goes without.
sloop_inner=yes sloop_steps=yes
if [[ $sloop_text = *trap* ]]; then
  sloop_has 'trap.*[[:blank:]](DEBUG|RETURN)' && sloop_steps=
  if sloop_has 'trap.*[[:blank:]](ERR|err)([^[:alnum:]_]|$)'; then
    sloop_inner=
    [[ $sloop_steps ]] && sloop_wrap trap trap
  elif [[ $sloop_steps ]] && sloop_has $'trap([[:blank:]]+-p|[[:blank:]]*[;|)>\n])'; then
    sloop_steps=
    sloop_wrap trap trap
  fi
fi
# A trap that a signal runs during a wait would find itself inside this function.
if [[ $sloop_text = *wait* ]] && { [[ $sloop_text != *trap* ]] || ! sloop_has '(USR[12]|TERM|INT|HUP|CONT|XCPU|CHLD|ALRM)|trap.*[[:blank:]][1-9][0-9]?[[:space:];]'; }; then
  sloop_wrap wait wait
fi
case $sloop_text in
  *'$-'* | *SHELLOPTS* | *'set '[-+]o[$'\n)|;']* | *'set '[-+]o\ [\|\>]*) sloop_inner= ;;
esac
[[ $sloop_inner ]] && set -E && sloop_shell=t$sloop_shell

# Only a look before each command shows what a pipe has hidden, a removal that no function can stand in front of, a
# site's conda, or a script for sh. That slows a shell and shows under set -v, so it looks only for what the text calls for.
[[ $sloop_steps && $sloop_flags != *v* && $sloop_text != *XTRACEFD* && $sloop_text != *'set -v'* && $sloop_text != *'set -'?v* ]] || return 0
sloop_steps=
# Those that begin with echo, or stand in a $(...), hide nothing that this would find.
if [[ $sloop_text = *[!\|]\|[!\|]* && $sloop_text != *PIPESTATUS* ]] &&
  sloop_has $'[|]&?[[:space:]\\\\]*tee|(^|\n)[[:blank:]]*([^e[:space:]#(`]|e[^c])([^\n|#(`]|[$][(][^()\n]*[)])*[|][^|]'; then
  # A pipeline that ends a script is followed by no command but this.
  sloop_has '[|]([^|]*)$' && sloop_name=${BASH_REMATCH[1]}
  [[ $sloop_name$'\n' =~ ^([^$'\n']|\\$'\n')*($'\n'[[:blank:]]*(#[^$'\n']*|fi|done[^$'\n']*|esac|\;\;|\})?[[:blank:]]*)*$ ]] && builtin trap '{ :; } 2>/dev/null' EXIT
  sloop_steps='|*[1-9]*\ *=:*'
fi
[[ ${sloop_activates-} ]] && sloop_steps+='|*activate*|*conda.sh*|*mamba.sh*|*/profile.d/*|*/init/*|*PATH=*envs/*'
[[ ${sloop_activates-} && ${SLOOP_CONDA-} ]] && sloop_steps+='|*=:conda\ *|*mamba\ *'
[[ $sloop_text = *\ /etc/profile[[:space:]\;]* ]] && sloop_steps+='|*\ /etc/profile'
[[ $sloop_text = *-delete* ]] && sloop_steps+='|*-delete*'
if [[ $sloop_text = *rm[[:blank:]]* || $sloop_text = *mv[[:blank:]]* || $sloop_text = *xargs* ]]; then
  sloop_has $'(/|(command|srun|sudo|env|exec|mpirun|timeout)[^\n]* )(rm|mv) ' && sloop_steps+='|*[/\ ]rm\ *|*[/\ ]mv\ *'
  sloop_has $'xargs[^\n]* (rm|mv)' && sloop_steps+='|*[/\ ]rm\ *|*[/\ ]mv\ *|*=:find\ *\$*|*=:ls\ *\$*|*=:echo\ *\$*' sloop_xargs=yes
fi
[[ $sloop_text = *[[:space:]/]sh\ * || $sloop_text = *.sh* ]] && sloop_has $'(^|[\n;&|(]|then|do|else)[[:blank:]]*((/bin/)?sh |[^[:space:]#=]*/[^[:space:]]*\\.sh)' &&
  sloop_steps+='|?*=sh=*|*=:sh\ *|*=:/bin/sh\ *|*/*.sh*'
[[ $sloop_steps ]] || return 0
[[ $sloop_inner && (! $sloop_sources || ${sloop_activates-} = inside) ]] && set -T
sloop_steps='case ${sloop_sh:+$sloop_sh=sh=}${PIPESTATUS[@]}=:$BASH_COMMAND in '"${sloop_steps#|}) sloop_do before $sloop_debug"' "$_" || :; esac'
[[ $sloop_steps = *'[1-9]'* ]] &&
  sloop_steps+='; sloop_previous[4]=$_ sloop_previous[0]=$BASH_COMMAND sloop_previous[1]=${BASH_SOURCE-} sloop_previous[2]=$LINENO sloop_previous[3]=${FUNCNAME-}; : "${sloop_previous[4]}"'
builtin trap "{ $sloop_steps; } 2>/dev/null" DEBUG
