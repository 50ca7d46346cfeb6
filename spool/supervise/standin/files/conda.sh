# conda, mamba and micromamba for a batch shell, which has read no file that defines them.
# Each stands for whichever of the three this host has.

# sloop_conda_tool NAME sets sloop_tool to the host's program, that of the name if it can.
sloop_conda_tool() {
  for sloop_tool in "$1" "${CONDA_EXE-}" "${MAMBA_EXE-}" conda mamba micromamba \
    {"${HOME-}",/opt}/{miniforge3,mambaforge,miniconda3,anaconda3,conda}/bin/conda "${HOME-}/.local/bin/micromamba"; do
    type -P -- "$sloop_tool" >/dev/null && sloop_tool=$(type -P -- "$sloop_tool") && return 0
  done
  sloop_tool=
  return 1
}

# sloop_conda_map NAME sets sloop_environment to what sloop.toml has in its place, or else to NAME.
sloop_conda_map() {
  local sloop_pairs=$'\n'${SLOOP_CONDA-}$'\n' sloop_key
  sloop_environment=${1%/}
  for sloop_key in "$sloop_environment" "${sloop_environment#./}" "$PWD/${sloop_environment#./}" "${sloop_environment##*envs/}"; do
    [[ $sloop_pairs = *$'\n'"$sloop_key="* ]] || continue
    sloop_pairs=${sloop_pairs#*$'\n'"$sloop_key="}
    sloop_environment=${sloop_pairs%%$'\n'*}
    return 0
  done
  return 1
}

# sloop_conda_search turns the name in sloop_environment into a directory, where that is in one of the usual places.
sloop_conda_search() {
  local sloop_dir sloop_roots=("${sloop_tool%/*/*}" "${MAMBA_ROOT_PREFIX-}" "${HOME-}"/{micromamba,.local/share/mamba,.conda}) sloop_dirs=()
  if [[ $sloop_environment = base ]]; then
    # micromamba's has no Python unless one was put there.
    for sloop_dir in "${sloop_roots[@]}"; do [[ -x $sloop_dir/bin/python ]] && sloop_dirs+=("$sloop_dir"); done
  else
    IFS=: read -r -a sloop_dirs <<<"${CONDA_ENVS_PATH-}:${CONDA_ENVS_DIRS-}:"
    sloop_dirs+=("${sloop_roots[@]/%//envs}")
    sloop_dirs=("${sloop_dirs[@]/%//$sloop_environment}")
    # All three programs list there what they make.
    [[ -f ${HOME-}/.conda/environments.txt ]] && while IFS= read -r sloop_dir; do
      [[ $sloop_dir = */envs/"$sloop_environment" ]] && sloop_dirs+=("$sloop_dir")
    done <"$HOME/.conda/environments.txt"
  fi
  for sloop_dir in ${sloop_dirs+"${sloop_dirs[@]}"}; do
    [[ -d $sloop_dir/conda-meta ]] && sloop_environment=$sloop_dir && return 0
  done
  return 1
}

# sloop_conda_ask ACTION [ARGUMENT]... sets sloop_code to the host program's shell code for it.
sloop_conda_ask() {
  case $sloop_tool in
    '') return 1 ;;
    # The first mamba left activation to the conda beside it.
    *mamba) sloop_code=$("$sloop_tool" shell "$1" --shell bash "${@:2}") || sloop_code=$("${sloop_tool%/*}/conda" shell.posix "$@") ;;
    *) sloop_code=$("$sloop_tool" shell.posix "$@") ;;
  esac 2>/dev/null </dev/null
}

# An environment's own scripts are written for neither set -e nor set -u.
sloop_conda_evaluate() {
  local sloop_options=$-
  set +uT
  eval "$1" || :
  [[ $sloop_options != *u* ]] || set -u
  [[ $sloop_options != *T* ]] || set -T
  hash -r
}

# sloop_conda_enter activates the directory sloop_environment with no program's help.
sloop_conda_enter() {
  local sloop_script
  [[ $sloop_environment = /* ]] || sloop_environment=$PWD/$sloop_environment
  sloop_conda_leave
  sloop_entered=$sloop_environment sloop_left_prefix=${CONDA_PREFIX-} sloop_left_name=${CONDA_DEFAULT_ENV-}
  export CONDA_PREFIX=$sloop_entered CONDA_DEFAULT_ENV=${sloop_entered##*/} PATH=$sloop_entered/bin:$PATH
  [[ -f $sloop_entered/pyvenv.cfg ]] && export VIRTUAL_ENV=$sloop_entered
  for sloop_script in "$sloop_entered"/etc/conda/activate.d/*.sh; do
    [[ -f $sloop_script ]] && sloop_conda_evaluate 'builtin . "$sloop_script"'
  done
  hash -r
}

# sloop_conda_leave undoes that, and fails if there is nothing to undo.
sloop_conda_leave() {
  local sloop_script
  [[ ${sloop_entered-} ]] || return 1
  for sloop_script in "$sloop_entered"/etc/conda/deactivate.d/*.sh; do
    [[ -f $sloop_script ]] && sloop_conda_evaluate 'builtin . "$sloop_script"'
  done
  PATH=${PATH/"$sloop_entered/bin:"/} CONDA_PREFIX=$sloop_left_prefix CONDA_DEFAULT_ENV=$sloop_left_name
  [[ $CONDA_PREFIX ]] || unset CONDA_PREFIX CONDA_DEFAULT_ENV
  [[ ${VIRTUAL_ENV-} != "$sloop_entered" ]] || unset VIRTUAL_ENV
  sloop_entered=
  hash -r
}

# sloop_conda_try NAME [OPTION]... activates what stands for that environment here, or quietly fails.
sloop_conda_try() {
  local sloop_code sloop_mapped= sloop_guess=
  [[ $1 ]] || return 1
  sloop_conda_map "$1" && sloop_mapped=yes
  # The site's path for an environment ends with its name.
  if [[ ! $sloop_mapped && $sloop_environment = *envs/* && ! -d $sloop_environment/bin && ${sloop_environment##*envs/} != */* ]]; then
    sloop_environment=${sloop_environment##*/} sloop_guess=yes
  fi
  # mamba would activate any directory, so it is asked only for what is known to be an environment.
  if [[ $sloop_environment != */* && $sloop_environment != . && $sloop_tool != *mamba ]] && sloop_conda_ask activate "${@:2}" "$sloop_environment"; then
    :
  elif [[ $sloop_environment != */* ]] && ! sloop_conda_search; then
    [[ $sloop_environment != base && $sloop_tool = *mamba ]] && sloop_conda_ask activate "${@:2}" "$sloop_environment" || return 1
    # Another mamba that looks for the same name puts a file in its place for a moment, which passes for it.
    [[ $sloop_code =~ CONDA_PREFIX=\'([^\']*) && -d ${BASH_REMATCH[1]}/conda-meta ]] || return 1
  elif [[ ! -d $sloop_environment/conda-meta ]] || ! sloop_conda_ask activate "${@:2}" "$sloop_environment"; then
    [[ -d $sloop_environment/conda-meta || -f $sloop_environment/pyvenv.cfg || $sloop_mapped && -d $sloop_environment/bin ]] || return 1
    sloop_code=sloop_conda_enter
  fi
  sloop_beneath=${sloop_entered-}$'\n'${sloop_beneath-}
  sloop_conda_leave
  sloop_conda_evaluate "$sloop_code"
  [[ $1 = base ]] || sloop_activated=yes
  [[ ! $sloop_mapped$sloop_guess ]] || export SLOOP_CONDA_LENT=${CONDA_PREFIX-}
  [[ ! $sloop_guess ]] || sloop_conda_say_used "$1"
}

sloop_conda_say_used() { builtin printf 'sloop: %s is not on this machine, so the environment %s is used.\n' "$1" "${CONDA_PREFIX-}" >&2; }

# Many scripts pass through base only to get the conda command.
sloop_conda_passes_through() { [[ ${sloop_names_environment-} && ! ${sloop_activated-} ]]; }

# sloop_conda_activate PROGRAM [OPTION]... [ENVIRONMENT]
sloop_conda_activate() {
  local sloop_asked= sloop_word sloop_tool sloop_environment sloop_options=()
  for sloop_word in "${@:2}"; do
    case $sloop_word in
      --stack) sloop_options=(--stack) ;;
      --name=* | --prefix=*) sloop_asked=${sloop_word#*=} ;;
      -*) ;;
      *) sloop_asked=$sloop_word ;;
    esac
  done
  # The real one would take a variable that the site sets, and this machine does not, for base.
  sloop_word='activate["'\'']?[[:blank:]]+"?(\$\{?[[:alnum:]_]+\}?)'
  if [[ ! $sloop_asked && ${sloop_called-} =~ $sloop_word ]]; then
    sloop_asked="named by ${BASH_REMATCH[1]}, which is empty,"
  else
    sloop_conda_tool "$1"
    sloop_conda_try "${sloop_asked:=base}" ${sloop_options+"${sloop_options[@]}"} && return 0
    [[ $sloop_asked = base ]] && sloop_conda_passes_through && return 0
    sloop_conda_map "$sloop_asked" && sloop_asked="$sloop_environment (for $sloop_asked)"
  fi
  sloop_note no-environment 1 '' "$sloop_asked" ''
  builtin printf 'sloop: the conda environment %s is not on this machine. Create it, or name another under [conda] in sloop.toml.\n' "$sloop_asked" >&2
  return 1
}

sloop_conda_deactivate() {
  local sloop_tool sloop_code sloop_environment=${sloop_beneath:+${sloop_beneath%%$'\n'*}}
  sloop_beneath=${sloop_beneath:+${sloop_beneath#*$'\n'}}
  sloop_conda_leave || { [[ ${CONDA_PREFIX-} ]] && sloop_conda_tool "$1" && sloop_conda_ask deactivate && sloop_conda_evaluate "$sloop_code"; }
  # No program knows that this one was active before.
  [[ ! $sloop_environment ]] || sloop_conda_enter
}

# sloop_conda_on_path COMMAND is for PATH=.../envs/NAME/bin:$PATH, which activates an environment in all but name.
sloop_conda_on_path() {
  local sloop_last sloop_called=$1 sloop_dir=${1#*PATH=}
  sloop_dir=${sloop_dir%%:*}
  sloop_expand "${sloop_dir//[\"\']/}" && sloop_dir=${sloop_last%/} || return 0
  [[ $sloop_dir != /*envs/*/bin || $sloop_dir = *:* || -d $sloop_dir ]] || sloop_conda_activate conda "${sloop_dir%/bin}"
}

# sloop_conda_spares ARGUMENT... succeeds if that would make, change or remove an environment for which another stands in.
sloop_conda_spares() {
  local sloop_verb=$1 sloop_asked= sloop_file= sloop_key sloop_value sloop_environment
  [[ $1 = env ]] && sloop_verb="env ${2-}"
  case ${sloop_verb#env } in create | install | update | upgrade | remove | uninstall) ;; *) return 1 ;; esac
  [[ $1 = env && $2 != remove ]] && sloop_file=environment.yml
  while [[ $# -gt 0 ]]; do
    case $1 in
      -n | --name | -p | --prefix) sloop_asked=${2-} ;;
      --name=* | --prefix=*) sloop_asked=${1#*=} ;;
      -f | --file) sloop_file=${2-} ;;
      --file=*) sloop_file=${1#*=} ;;
    esac
    shift
  done
  [[ ! $sloop_asked && $sloop_file = *.y*ml && -f $sloop_file ]] && while IFS=$' \t\r' read -r sloop_key sloop_value _; do
    [[ $sloop_key = name: ]] && sloop_asked=${sloop_value//[\"\']/} && break
  done <"$sloop_file"
  if [[ ! $sloop_asked || $sloop_asked = "${CONDA_PREFIX-}" || $sloop_asked = "${CONDA_DEFAULT_ENV-}" ]] && [[ ${CONDA_PREFIX:-none} = "${SLOOP_CONDA_LENT-}" ]]; then
    sloop_environment=$CONDA_PREFIX
  elif [[ ! $sloop_asked ]] || ! sloop_conda_map "$sloop_asked"; then
    return 1
  fi
  builtin printf 'sloop: conda %s is left out, as %s only stands in for the environment that the script means.\n' "$sloop_verb" "$sloop_environment" >&2
}

# sloop_conda_run PROGRAM ARGUMENT... is conda run, for an environment or a program that is not the one named.
sloop_conda_run() (
  sloop_program=$1 sloop_asked=${CONDA_PREFIX:-base} sloop_dir=.
  shift
  while [[ ${1-} = -* ]]; do
    case $1 in
      -n | --name | -p | --prefix) sloop_asked=${2-}; shift ;;
      --name=* | --prefix=*) sloop_asked=${1#*=} ;;
      --cwd) sloop_dir=${2-}; shift ;;
      --cwd=*) sloop_dir=${1#*=} ;;
      -a | --attach | -r | --root-prefix) shift ;;
    esac
    shift
  done
  sloop_conda_activate "$sloop_program" "$sloop_asked" && builtin cd -- "$sloop_dir" && exec "$@"
)

# sloop_conda_command PROGRAM ARGUMENT...
sloop_conda_command() {
  local sloop_tool sloop_own=
  sloop_conda_tool "$1"
  [[ ${sloop_tool##*/} = "$1" ]] && sloop_own=yes
  case $sloop_tool:${2-}:${3-} in
    */commands/[0-9]*/"$1":*) ;; # sloop.toml has a stand-in for it
    *:activate:*) sloop_conda_activate "$1" "${@:3}"; return $? ;;
    *:deactivate:*) sloop_conda_deactivate "$1"; return $? ;;
    # The job's shell has what that is for, and it would edit the user's own files.
    *:init:* | *:shell:init) return 0 ;;
    # The real one activates base, which the script may count on. Its functions know nothing of sloop.toml.
    *:shell.bash:hook | *:shell.posix:hook | *:shell:hook)
      [[ $sloop_own ]] || return 0
      "$sloop_tool" "${@:2}" && builtin printf '\nsloop_wrap %s conda\n' "$1"
      return $?
      ;;
    *:run:*) [[ $sloop_own && -z ${SLOOP_CONDA-} ]] || { sloop_conda_run "$1" "${@:3}"; return $?; } ;;
    # A script asks for that to source a file below it, for which this file stands in.
    :info:--base | */micromamba:info:--base) builtin printf '%s\n' "${MAMBA_ROOT_PREFIX:-${HOME-}/micromamba}"; return 0 ;;
    # mamba puts a label in front of it, and conda does not.
    */mamba:info:--base) [[ $sloop_own ]] || { sloop_tool=$("$sloop_tool" info --base) && builtin printf '%s\n' "${sloop_tool#* : }"; return $?; } ;;
    *)
      sloop_conda_spares "${2-}" "${@:3}" && return 0
      [[ $sloop_tool ]] || { sloop_say_not_found "$1"; return 127; }
      ;;
  esac
  "$sloop_tool" "${@:2}"
}

# sloop_conda_source FILE [ENVIRONMENT] stands in for a file of a site's conda, environment or module system. It gives 2 for any other.
sloop_conda_source() {
  local sloop_prefix=${1%/bin/activate} sloop_environment sloop_tool
  case $1 in
    */conda.sh | */mamba.sh | */micromamba.sh) return 0 ;;
    # The job has module already. $MODULESHOME/init/bash may have lost its first part.
    */profile.d/*modules.sh | */profile.d/*lmod.sh | *[Mm]od*/init/*sh | *[Mm]od*/init/profile | /init/*sh) return 0 ;;
    deactivate | */bin/deactivate) sloop_conda_deactivate conda; return 0 ;;
    */bin/activate) ;;
    *) return 2 ;;
  esac
  if [[ $# -gt 1 ]]; then
    sloop_conda_activate conda "$2"
  elif sloop_conda_map "$sloop_prefix" || [[ $sloop_prefix = *envs/* ]]; then
    sloop_conda_activate conda "$sloop_prefix" && deactivate() { sloop_conda_deactivate conda; }
  elif [[ ${sloop_prefix##*/} = *env* ]]; then
    return 2
  elif sloop_conda_passes_through && { declare -F conda >/dev/null || [[ $sloop_prefix = *[Cc]onda* || $sloop_prefix = *forge* ]]; }; then
    sloop_conda_activate conda
  elif [[ $sloop_prefix = *[Cc]onda* || $sloop_prefix = *forge* ]]; then
    sloop_conda_activate conda && sloop_conda_say_used "$sloop_prefix"
  else
    return 2
  fi
}
