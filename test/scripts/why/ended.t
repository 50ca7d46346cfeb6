# sloop why says how a job ended, what to change, and what its log said last.
$ export SLOOP_TIME_SCALE=240
$ why() { sloop why "$@" | grep -v 'memory peaked'; }
$ sbatch -Q -W -J typo --mail-type=FAIL --mail-user=me@example.org --wrap 'printf "10%%\r100%%\n\033[31mred\n"; pyhton'; why 1
  Job 1 (typo) ran for ... and failed with exit code 127.
  What went wrong in it:
    - --wrap:1: the program pyhton was not found
      fix: ...
  A shell exits so when it cannot find a command.
  The end of <dir>/slurm-1.out:
    | 100%
    | ?[31mred
    | ...pyhton: command not found
  Its mail is not sent to me@example.org, but kept in ...
$ sbatch -Q -W -t 1 --wrap 'gate never'; why 2 | head -n 2
  Job 2 (wrap) ran for ... and was stopped at its time limit of 00:01:00.
  Time passed 240 times as fast, so that limit was 250ms of real time. Lower the time scale (SLOOP_TIME_SCALE, --time-scale or time_scale), or raise --time.
$ sbatch -Q -W --mem=20M --wrap 'head -c 300M /dev/zero | tail'; sloop why 3 | head -n 3
  Job 3 (wrap) ran for ... and was killed for using more memory than it may.
  Its memory peaked at ..., against a limit of 20M.
  Raise --mem.
$ sbatch -Q -H --wrap true; scancel 4; why 4
  Job 4 (wrap) never started: it was cancelled by <user>.

# An array is counted by state, and the first task in each is explained.
$ sbatch -Q -W -a 1-5 --wrap '[ $SLURM_ARRAY_TASK_ID -lt 4 ]'; why 5
  Job 5 is an array. Its tasks: 3 COMPLETED, 2 FAILED.
  
  Job 5_1 (wrap) ran for ... and completed.
  
  Job 5_4 (wrap) ran for ... and failed with exit code 1.

$ sloop why 99 twelve
! sloop why: error: there is no job 99
! sloop why: error: "twelve" is not a job id
? 1
