$ q() { squeue -h -S i -o '%i %j %P %l %r' "$@"; }
# A pending task with a record of its own is listed with those that wait.
$ sbatch -Q -H -a 1-9%2 --wrap true; scontrol update job=1_2 TimeLimit=5
$ q; q -j 1; q -j 1_2; q -j 1_2,1_3; q -j 1_2,1_3,1_4; squeue -h --only-job-state
  1_[1-9] wrap batch 1:00:00 JobHeldUser
  1_[1-9] wrap batch 1:00:00 JobHeldUser
  1_2 wrap batch 5:00 JobHeldUser
  1_2 wrap batch 5:00 JobHeldUser
  1_3 wrap batch 1:00:00 JobHeldUser
  1_[2-4] wrap batch 1:00:00 JobHeldUser
             1_[1-9] PD
# Only another name or partition keeps it apart.
$ scontrol update job=1_3 Name=x; scontrol update job=1_4 Partition=gpu; scontrol update job=1_5 Account=chem
$ q; q -A chem; squeue --json | grep -c array_task_string
  1_3 x batch 1:00:00 JobHeldUser
  1_4 wrap gpu 1:00:00 JobHeldUser
  1_[1-2,5-9] wrap batch 1:00:00 JobHeldUser
  1_5 wrap batch 1:00:00 JobHeldUser
  5
# The row has the reasons of all.
$ scancel --me; settle; j=$(sbatch --parsable -d singleton -b now+1hour -a 1-4 --wrap true); reason $j BeginTime
$ scontrol hold ${j}_2; q; squeue -h -o %R
  6_[1-4] wrap batch 1:00:00 BeginTime,JobHeldUser
  (BeginTime,JobHeldUser)
