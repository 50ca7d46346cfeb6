# --prefer is tried in place of --constraint, and a job that has started shows the one that was used.
$ show() { scontrol show job $1 | grep -oE '\b(JobState|Partition|NodeList|Features|Prefer)=[^ ]*' | paste -sd' '; }
$ try() { local id; id=$(sbatch --parsable "$@" --wrap true) && await $id COMPLETED && show $id; }
$ try -p gpu --prefer=a100_40 -C amd; try -p gpu --prefer=a100_40 -C intel; try -p batch,gpu --prefer=amd
  JobState=COMPLETED Partition=gpu NodeList=gpu1 Features=a100_40
  JobState=COMPLETED Partition=gpu NodeList=gpu1 Features=a100_40
  JobState=COMPLETED Partition=gpu NodeList=gpu1 Features=amd
$ sbatch -Q -p gpu -w gpu1 --exclusive --wrap 'gate go'; await 4 RUNNING; try -p gpu --prefer=a100_40 -C amd
  JobState=COMPLETED Partition=gpu NodeList=gpu2 Features=amd

# A preference that could never be met is refused, unless the job is held.
$ try --prefer=amd; try -p gpu --prefer=a100_40 -N2
! sbatch: error: Batch job submission failed: Requested node configuration is not available
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
$ show $(sbatch --parsable -H --prefer=amd --wrap true)
  JobState=PENDING Partition=batch NodeList= Features=(null) Prefer=amd
