# Output whose path cannot be created goes to the submit directory. The job says so, and StdOut shows it.
$ sbatch -Q -W -o '/proc/none/%x.out' -J 'a%j' --wrap 'echo out; echo err >&2'; cat 'slurm-1-a%j.out'
  sloop: /proc/none/a%j.out cannot be created, so that output goes to <dir>/slurm-1-a%j.out.
  out
  err
$ scontrol show job 1 | grep -oE 'Std(Out|Err)=.+' | grep -vc "=$PWD/slurm-1-a%j.out"
  0
? 1

# Each stream falls back by itself, and never onto a file that exists.
$ echo mine >slurm-2-err; sbatch -Q -W -o fine -e /proc/none/err --wrap 'echo out; echo err >&2'; cat fine slurm-2-err slurm-2-err.1
  out
  mine
  sloop: /proc/none/err cannot be created, so that output goes to <dir>/slurm-2-err.1.
  err

# A strict job fails as it would on the cluster, and so does a missing input.
$ SLOOP_STRICT=1 sbatch -Q -W -o /proc/none/out --wrap 'touch ran'; sbatch -Q -W -i missing --wrap 'touch ran'; sacct -nXP -j 3,4 -o State,ExitCode; ls ran
  FAILED|0:53
  FAILED|0:53
! ls: cannot access 'ran': No such file or directory
? 2
