# Has a bash tell what fails in it. Every bash of a job reads this, so it sets up only
# what the script's text calls for, and watching.sh, which does the work, is read at first need.
sloop_text=${BASH_EXECUTION_STRING-} sloop_shell=
if [[ $sloop_text || ${0##*/} = bash && ! -f $0 || $0 = "$BASH" ]]; then
  # The commands of make, or of a workflow engine, are that program's affair.
  [[ ${SLOOP_STUB-}${SLOOP_SH-} || $$ = "${SLURM_TASK_PID-}" || ${SLOOP_SHELL-} = "$PPID":* || ${SLOOP_SHELL-} = $$:* ]] || return 0
  # A script that comes as input cannot be read beforehand.
  sloop_shell=":-c ${sloop_text:0:16384}"
  [[ $sloop_text ]] || sloop_text=' source ' sloop_shell=':-c #'
else
  [[ -f $0 && $0 != /usr/bin/* && $0 != /bin/* ]] || return 0
  IFS= read -r -d '' -n 65536 sloop_text <"$0" && sloop_text+=' source '
  [[ $0 = /* ]] && sloop_shell=:$0 || sloop_shell=:$PWD/$0
fi
# A trap would keep bash -c from handing its process, and so its signals, to its last command.
[[ ${BASH_EXECUTION_STRING-} ]] ||
  sloop_trap='{ sloop_do failed "$?" "${PIPESTATUS[*]}" "$BASH_COMMAND" "${BASH_SOURCE-}" "$LINENO" "${FUNCNAME-}" "$_" && :; } 2>/dev/null'
sloop_files=${SLOOP_PATH%%:*}/..
sloop_do() {
  local sloop_was=$- sloop_result=0
  set +av
  [[ ${sloop_loaded-} ]] || . "$sloop_files/watching.sh"
  [[ $# = 0 ]] || "sloop_$1" "${@:2}" || sloop_result=$?
  [[ $sloop_was != *a* ]] || set -a
  [[ $sloop_was != *v* ]] || set -v
  return $sloop_result
}
command_not_found_handle() { { set +ex; builtin trap - ERR DEBUG; sloop_do || :; } 2>/dev/null; sloop_not_found "$@"; }
# Under set -v a trap shows in the log, which only a rehearsal's verdict is worth.
[[ $sloop_flags = *v* || $sloop_text = *'set -v'* ]] && [[ $SLOOP_WATCH != */sloop-run-* ]] && sloop_trap=
[[ ${SLOOP_SOURCES-}${SLOOP_STUB-} ]] && sloop_text+=' source '
case $sloop_text in
  *conda* | *mamba* | *envs/* | *trap* | *\|* | *'$-'* | *SHELLOPTS* | *'set '[-+]o* | *wait* | *cd[[:blank:]]* | *pushd* | *rm[[:space:]\"\']* | *mv[[:blank:]]* | *delete* | *source* | *[[:space:]\;].\ * | *eval* | *.sh* | *[[:space:]/]sh\ *)
    . "$sloop_files/hooks.sh" ;;
  *) [[ ${sloop_trap-} ]] && set -E && sloop_shell=t$sloop_shell ;;
esac
if [[ ${SLOOP_SH-} && -z ${SLOOP_STUB-} ]]; then
  unset SLOOP_SH
  set -o posix
  # The host's own sh would have taken the backslashes of echo for escapes.
  [[ /bin/sh -ef $BASH || $sloop_text = *'echo -'* ]] || shopt -s xpg_echo
fi
[[ ${sloop_trap-} ]] && builtin trap -- "$sloop_trap" ERR
sloop_text=${sloop_shell%%:-c *}
export SLOOP_SHELL=$$:${sloop_text%slurm_script}
unset sloop_text BASH_REMATCH
