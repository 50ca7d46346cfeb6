# Completion of sloop's commands for fish. `sloop complete` knows what to offer.

function __sloop_complete
    set -l word (commandline -ct)
    set -l lines (sloop complete (commandline -opc) "$word" 2>/dev/null)
    set -q lines[1]; or return
    set -l head (string split \t -- $lines[1])
    set -l typed (string sub -s (math 1 + (string length -- "$head[2]")) -- "$word")
    set -l found
    switch $head[1]
        case files
            set found (__fish_complete_path "$typed")
        case directories
            set found (__fish_complete_directories "$typed")
        case programs
            set found (complete -C "$typed")
        case users
            set found (__fish_complete_users)
        case '*'
            string join \n -- $lines[2..]
    end
    string join \n -- "$head[2]"$found
end

for command in sloop sacct sacctmgr salloc sattach sbatch sbcast scancel scontrol scrontab sdiag seff sgather sinfo slurmrestd sprio squeue sreport srun sshare sstat strigger
    complete -c $command -e
    complete -c $command -f -a '(__sloop_complete)'
end
