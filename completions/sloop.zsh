#compdef sloop sacct sacctmgr salloc sattach sbatch sbcast scancel scontrol scrontab sdiag seff sgather sinfo slurmrestd sprio squeue sreport srun sshare sstat strigger
# Completion of sloop's commands for zsh. `sloop complete` knows what to offer.

_sloop_complete() {
  local -a lines finished open
  local line text
  lines=("${(@f)$(sloop complete "${(@Q)words[1,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
  local kind=${lines[1]%%$'\t'*} kept=${lines[1]#*$'\t'}
  compset -p ${#kept}
  case $kind in
    files) _files ;;
    directories) _files -/ ;;
    programs) _command_names -e ;;
    users) _users ;;
    *)
      for line in "${(@)lines[2,-1]}"; do
        text=${${line%%$'\t'*}:${#kept}}
        line=${line#*$'\t'}
        if [[ $text == *[=:] ]]; then
          open+=("${text//:/\\:}${line:+:$line}")
        else
          finished+=("${text//:/\\:}${line:+:$line}")
        fi
      done
      _describe value finished -M 'm:{a-zA-Z}={A-Za-z}' -- open -S '' -M 'm:{a-zA-Z}={A-Za-z}'
      ;;
  esac
}

# The file works both from a directory of $fpath and when it is sourced.
if (( ${+compstate} )); then
  _sloop_complete "$@"
else
  compdef _sloop_complete sloop sacct sacctmgr salloc sattach sbatch sbcast scancel scontrol scrontab sdiag seff sgather sinfo slurmrestd sprio squeue sreport srun sshare sstat strigger
fi
