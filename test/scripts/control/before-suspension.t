# Text and JSON tell the same time before a suspension, and it stays as the job goes on and ends.
$ before() { scontrol show job 1 | grep -oP 'SecsPreSuspend=\K\d+'; scontrol --json show job 1 | tr -d ' \n' | grep -oP '"pre_sus_time":{[^}]*"number":\K\d+'; }
$ ran() { eventually "[ \$(squeue -h -j 1 -o %M | tr -d :) -ge $1 ]"; }
$ sbatch -Q --wrap 'gate go'; ran 1; scontrol suspend 1; first=$(before | head -1); before >seen
$ scontrol resume 1; ran $((first + 2)); before >>seen; touch go; await 1 COMPLETED; before >>seen
$ awk -v first=$first '$1 < first - 1 || $1 > first + 1' seen; paste - - <seen | awk '$1 == $2' | wc -l
  3
