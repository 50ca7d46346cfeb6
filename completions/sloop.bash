# Completion of sloop's commands for bash. `sloop complete` knows what to offer.

_sloop_complete() {
  local -a words
  local line=${COMP_LINE:0:COMP_POINT} kind kept text
  # COMP_WORDS is also split at = and :, which options are not.
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=('')
  local word=${words[${#words[@]} - 1]}
  # Readline replaces only what follows the last of those.
  local settled=${word%"$2"}
  COMPREPLY=()
  {
    IFS=$'\t' read -r kind kept
    while IFS=$'\t' read -r text _; do
      [[ $text == *[=:] ]] && compopt -o nospace 2>/dev/null
      printf -v text %q "${text:${#settled}}"
      COMPREPLY+=("${text//\\,/,}")
    done
  } < <(sloop complete "${words[@]}" 2>/dev/null)
  case $kind in
    files) kind=file ;;
    directories) kind=directory ;;
    programs) kind=command ;;
    users) kind=user ;;
    *) return ;;
  esac
  compopt -o filenames 2>/dev/null
  while IFS= read -r text; do
    COMPREPLY+=("$text")
  done < <(compgen -A "$kind" -- "${word:${#kept}}")
}

complete -F _sloop_complete sloop sacct sacctmgr salloc sattach sbatch sbcast scancel scontrol scrontab sdiag seff sgather sinfo slurmrestd sprio squeue sreport srun sshare sstat strigger
