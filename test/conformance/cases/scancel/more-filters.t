$ left() { squeue -h -t PD,R,S -S i -o %i | paste -sd' '; }
$ sbatch -Q -H -p batch,debug -t 5 --wrap true; sbatch -Q -H -p debug --wrap true; sbatch -Q -H -A chem -q high --wrap true; sbatch -Q -H -w node2 --wrap true
$ sbatch -Q -J arr -w node1 -a 1-5%2 --wrap 'gate go'; await 5_1 RUNNING; await 5_2 RUNNING; left
  1 2 3 4 5_1 5_2 5_[3-5%2]
# A job that may use several partitions, and a list of them.
$ scancel -p debug,gpu; left
  1 2 3 4 5_1 5_2 5_[3-5%2]
$ scancel -p debug; left
  1 3 4 5_1 5_2 5_[3-5%2]
$ scancel -A CHEM -q HIGH; left
  1 4 5_1 5_2 5_[3-5%2]
# A pending job is on no node.
$ scancel -w node2; left
  1 4 5_1 5_2 5_[3-5%2]
# The states of an array's tasks.
$ scancel -t PD 5; left
  1 4 5_1 5_2
$ admin scontrol suspend 5_1; scancel -t R -n arr; await 5_2 CANCELLED; left
  1 4 5_1
$ scancel -t SUSPENDED; await 5_1 CANCELLED; left
  1 4
$ sbatch -Q -H -a 1-3 --wrap true; id=$(squeue -h -o %F | sort -n | tail -1); scancel "${id}_*"; left
  1 4
$ scancel -u $(id -u) -n wrap -v 2>&1 | sort; left
  scancel: Terminating job 1
  scancel: Terminating job 4
  
$ sbatch -Q --wrap 'touch up; exec sleep 600'; eventually 'test -e up'; id=$(squeue -h -o %i); scancel -f $id; settle; sacct -nP -j $id -o State,ExitCode | sed 's/ by [0-9]*//'
  CANCELLED|0:0
  CANCELLED|0:15
$ sbatch -Q --wrap 'touch up2; exec sleep 600'; eventually 'test -e up2'; id=$(squeue -h -o %i); scancel -b $id; settle; sacct -nP -j $id -o State,ExitCode | sed 's/ by [0-9]*//'
  FAILED|0:9
  CANCELLED|0:9
$ sbatch -Q --wrap 'touch up3; exec sleep 600'; eventually 'test -e up3'; id=$(squeue -h -o %i); scancel -f -s KILL $id; settle; sacct -nP -j $id -o State,ExitCode | sed 's/ by [0-9]*//'
  CANCELLED|0:0
  CANCELLED|0:15
