# Every component ends with the script's exit code.
$ sbatch -Q -n1 : -n1 -p gpu --wrap 'exit 3'; await 1 FAILED; settle
$ sacct -nXP -o JobID,State,ExitCode
  1+0|FAILED|3:0
  1+1|FAILED|3:0
