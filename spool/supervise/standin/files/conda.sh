# conda, mamba and micromamba for a batch shell, which has read no file that defines them.
# Each stands for whichever of the three this host has.

# sloop_conda_tool sets sloop_tool to the host's program, that of the name $1 if it can.
sloop_conda_tool() {
  for sloop_tool in "$1" "${CONDA_EXE-}" "${MAMBA_EXE-}" conda mamba micromamba \
    {"${HOME-}",/opt}/{miniforge3,mambaforge,miniconda3,anaconda3,conda}/bin/conda "${HOME-}/.local/bin/micromamba"; do
    sloop_tool=$(type -P -- "$sloop_tool") && return 0
  done
  return 1
}

# sloop_conda_map NAME sets sloop_environment to what sloop.toml has in its place, or else to NAME.
sloop_conda_map() {
  local sloop_pairs=$'\n'${SLOOP_CONDA-}$'\n'
  sloop_environment=${1%/}
  [[ $sloop_pairs = *$'\n'"$sloop_environment="* ]] || return 1
  sloop_pairs=${sloop_pairs#*$'\n'"$sloop_environment="}
  sloop_environment=${sloop_pairs%%$'\n'*}
}

# sloop_conda_find turns sloop_environment into a directory, where that is in one of the usual places.
sloop_conda_find() {
  local sloop_dir sloop_root=${sloop_tool%/*/*} IFS=:
  # The site's path for an environment ends with its name.
  [[ $sloop_environment = */envs/* && ! -d $sloop_environment ]] && sloop_environment=${sloop_environment##*/}
  [[ $sloop_environment = */* ]] && { [[ -d $sloop_environment ]]; return $?; }
  for sloop_dir in ${CONDA_ENVS_PATH-} ${CONDA_ENVS_DIRS-} {"${MAMBA_ROOT_PREFIX-}","$sloop_root","${HOME-}"/{.conda,micromamba,.local/share/mamba}}/envs; do
    [[ -d $sloop_dir/$sloop_environment/conda-meta ]] && sloop_environment=$sloop_dir/$sloop_environment && return 0
  done
  return 1
}

# sloop_conda_code ACTION [ENVIRONMENT] prints the host program's shell code for it.
sloop_conda_code() {
  [[ $sloop_tool ]] || return 1
  if [[ ${sloop_tool##*/} = *mamba ]] && "$sloop_tool" shell "$1" --shell bash "${@:2}"; then return 0; fi
  [[ ${sloop_tool##*/} != *mamba ]] || sloop_tool=${sloop_tool%/*}/conda
  "$sloop_tool" shell.posix "$@"
} 2>/dev/null

# An environment's own scripts are written for neither set -e nor set -u.
sloop_conda_run() {
  local sloop_options=$-
  set +u
  eval "$1" || :
  [[ $sloop_options != *u* ]] || set -u
  hash -r
}

sloop_conda_activate() {
  local sloop_asked=base sloop_word sloop_tool sloop_environment sloop_code sloop_found=
  for sloop_word in "${@:2}"; do [[ $sloop_word = -* ]] || sloop_asked=$sloop_word; done
  sloop_conda_tool "$1"
  sloop_conda_map "$sloop_asked"
  sloop_conda_find && sloop_found=yes
  if [[ $sloop_found && -f $sloop_environment/pyvenv.cfg ]]; then
    sloop_conda_run '. "$sloop_environment/bin/activate"'
  elif sloop_code=$(sloop_conda_code activate "$sloop_environment") && [[ $sloop_code ]]; then
    sloop_conda_run "$sloop_code"
  elif [[ $sloop_found ]]; then
    export CONDA_PREFIX=$sloop_environment CONDA_DEFAULT_ENV=${sloop_environment##*/} PATH=$sloop_environment/bin:$PATH
  else
    sloop_note no-environment 1 '' "$sloop_asked" ''
    builtin printf 'sloop: the conda environment %s is not on this machine. Create it, or name another for it in sloop.toml.\n' "$sloop_asked" >&2
    return 1
  fi
}

sloop_conda_deactivate() {
  local sloop_tool sloop_code
  sloop_conda_tool "$1"
  if sloop_code=$(sloop_conda_code deactivate); then
    sloop_conda_run "$sloop_code"
  elif [[ ${CONDA_PREFIX-} ]]; then
    PATH=${PATH/"$CONDA_PREFIX/bin:"/}
    unset CONDA_PREFIX CONDA_DEFAULT_ENV
  fi
}

# sloop_conda_command NAME ARGUMENT...
sloop_conda_command() {
  local sloop_tool sloop_environment sloop_word sloop_words=() sloop_before=
  case ${2-}:${3-} in
    activate:*) sloop_conda_activate "$1" "${@:3}"; return $? ;;
    deactivate:*) sloop_conda_deactivate "$1"; return $? ;;
    # What these would define is defined, and init would edit the user's own files.
    shell.*:hook | shell:hook | init:* | shell:init) return 0 ;;
  esac
  if ! sloop_conda_tool "$1"; then
    [[ ${2-}:${3-} = info:--base ]] && echo /opt/conda && return 0
    sloop_say_not_found "$1"
    return 127
  fi
  [[ ${2-}:${3-} = info:--base && $sloop_tool = */micromamba ]] && echo "${MAMBA_ROOT_PREFIX:-${HOME-}/micromamba}" && return 0
  for sloop_word in "${@:2}"; do
    [[ $2 = run && $sloop_tool = */micromamba && $sloop_word = --no-capture-output ]] && continue
    if [[ $2 = run && ($sloop_before = -[np] || $sloop_before = --name || $sloop_before = --prefix) ]] && sloop_conda_map "$sloop_word"; then
      [[ $sloop_environment = */* ]] && sloop_before=-p || sloop_before=-n
      sloop_words[${#sloop_words[@]} - 1]=$sloop_before sloop_word=$sloop_environment
    fi
    sloop_words+=("$sloop_word") sloop_before=$sloop_word
  done
  "$sloop_tool" ${sloop_words+"${sloop_words[@]}"}
}

# sloop_conda_source FILE [ENVIRONMENT] stands in for a file of a site's conda. It gives 2 for any other.
sloop_conda_source() {
  local sloop_prefix=${1%/bin/activate} sloop_environment sloop_tool
  case $1 in
    */conda.sh | */mamba.sh | */micromamba.sh) return 0 ;;
    */bin/activate) ;;
    *) return 2 ;;
  esac
  if [[ $# -gt 1 ]]; then
    sloop_conda_activate conda "$2"
  elif sloop_conda_tool conda; sloop_conda_map "$sloop_prefix" || { [[ $sloop_prefix = */envs/* ]] && sloop_conda_find; }; then
    sloop_conda_activate conda "$sloop_prefix"
  elif [[ ${sloop_prefix##*/} = *conda* || ${sloop_prefix##*/} = *forge* ]]; then
    sloop_conda_activate conda base
  else
    return 2
  fi
}
