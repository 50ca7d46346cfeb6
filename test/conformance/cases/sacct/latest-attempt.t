# sacct shows the latest attempt that its options find, which need not be the last.
$ sbatch -Q -J again --wrap 'touch up; gate go'; eventually 'test -e up'; scontrol requeuehold 1; await 1 PENDING
$ sbatch -Q -W -J ended -n 2 --wrap 'exit 7'; scontrol requeuehold 2; eventually '[ $(sacct -nXD -j 1,2 | grep -c PENDING) = 2 ]'
$ sacct -nPX -o JobID,State,ExitCode
  1|REQUEUED|0:0
  2|FAILED|7:0
$ sacct -nPX -s RQ,F -S now-1hour -E now+1hour -o JobID,State
  1|REQUEUED
  2|FAILED
$ sacct -nPX -j 1 -i 1 -o JobID,State
  1|REQUEUED
# A job that was requeued after its end still shows what it held.
$ sacct -nPX -j 1,2 -o JobID,State,ExitCode,AllocCPUS,AllocNodes,AllocTRES,ConsumedEnergy
  1|PENDING|0:0|0|0||0
  2|PENDING|0:0|2|1|billing=2,cpu=2,mem=1000M,node=1|
