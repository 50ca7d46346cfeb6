# The part of hooks.sh for a script that may activate an environment, itself or in a file that it sources.
# It only puts functions in front of conda's commands: conda.sh, which does the work, is read at first need.
sloop_conda_text=$sloop_text sloop_activates=

# sloop_read_sourced adds to that text the first few files that it sources by a plain name.
sloop_read_sourced() {
  local sloop_rest=$sloop_text sloop_left=8 sloop_name sloop_more sloop_names=${SLOOP_SOURCES-}$'\n'
  local sloop_pattern='(^|[[:space:];])(source|\.)[[:blank:]]+"?((~|\$\{?(HOME|SLURM_SUBMIT_DIR)\}?)"?/)?([[:alnum:]_./+-]+)'
  while [[ $((sloop_left -= 1)) -ge 0 && $sloop_rest =~ $sloop_pattern ]]; do
    case ${BASH_REMATCH[4]} in
      '') ;;
      *SLURM*) sloop_names+=${SLURM_SUBMIT_DIR-}/ ;;
      *) sloop_names+=${HOME-}/ ;;
    esac
    sloop_names+=${BASH_REMATCH[6]}$'\n' sloop_rest=${sloop_rest#*"$BASH_REMATCH"}
  done
  while [[ $sloop_names ]]; do
    sloop_name=${sloop_names%%$'\n'*} sloop_names=${sloop_names#*$'\n'} sloop_more=
    [[ -f $sloop_name && -r $sloop_name && $sloop_name != */bin/activate && $sloop_name != */profile.d/* ]] || continue
    IFS= read -r -d '' -n 16384 sloop_more <"$sloop_name" || :
    [[ $sloop_more = *conda* || $sloop_more = *mamba* || $sloop_more = */bin/activate* ]] && sloop_conda_text+=$'\n'$sloop_more
  done
  return 0
}
[[ $sloop_sources ]] && sloop_read_sourced

for sloop_name in conda mamba micromamba; do
  [[ $sloop_conda_text = *$sloop_name* ]] && ! declare -F $sloop_name >/dev/null || continue
  # A script that asks whether there is such a command gets the true answer.
  case $sloop_conda_text in
    *'command -v '$sloop_name* | *'type '$sloop_name* | *'type -'?' '$sloop_name* | *'hash '$sloop_name*) type -P $sloop_name >/dev/null || continue ;;
  esac
  sloop_wrap $sloop_name conda
done

# A site's own conda may be named by its path, as in the lines that conda init writes.
sloop_name='[[:space:]("'\''](~|\$HOME|\$\{HOME\})?((/[[:alnum:]_./+-]*)?/(conda)?bin/(conda|mamba|micromamba))[[:space:]"'\'']'
if [[ $sloop_conda_text = *bin/conda* || $sloop_conda_text = *bin/*mamba* ]] && [[ $sloop_conda_text =~ $sloop_name ]]; then
  sloop_name=${BASH_REMATCH[1]:+${HOME-}}${BASH_REMATCH[2]}
  [[ -e $sloop_name || $sloop_name = *[![:alnum:]_./+@-]* ]] || eval "function $sloop_name { ${BASH_REMATCH[5]} \"\$@\"; }"
fi

# No function may stand in front of source for long, so it takes a look before each command to catch the files that set up conda or modules.
case $sloop_conda_text in
  *conda.sh* | *mamba.sh* | */bin/activate* | *[e.]\ deactivate* | */profile.d/*mod*.sh* | */init/*sh* | */init/profile* | *PATH=*envs/*) sloop_activates=yes ;;
  *activate* | *conda\ * | *mamba\ *) [[ ${SLOOP_CONDA-} && $sloop_sources ]] && sloop_activates=yes ;;
esac
# Where there is no such look, the first source at least can be caught.
if [[ $sloop_activates && (${BASH_EXECUTION_STRING-} || $sloop_flags = *v* || $sloop_text = *'set -v'*) && -z ${SLOOP_SOURCES-} ]]; then
  sloop_name=${sloop_text#*source }
  case ${sloop_name%%[$'\n;&']*} in *conda.sh* | *mamba.sh* | */bin/activate*) sloop_posix=; sloop_wrap source sourced ;; esac
fi
[[ $sloop_activates && ($sloop_conda_text != "$sloop_text" || $sloop_text = *'()'* || $sloop_text = *function\ *) ]] && sloop_activates=inside
sloop_name=$'(^|\n)[^#\n]*((conda|mamba|source|[.])[[:blank:]]+|/)activate"?[[:blank:]]+[^[:space:]#;&|>]'
[[ $sloop_conda_text = *activate* && ${sloop_conda_text//activate base[[:space:]\;]/;} =~ $sloop_name ]] && sloop_names_environment=yes
unset sloop_conda_text sloop_name
