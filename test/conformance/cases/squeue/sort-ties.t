# Keys that some jobs have no value for, and keys that Slurm takes but does not sort by.
$ tick() { eventually "[ \$(date +%s%N) -gt $(($(date +%s%N) + 1100000000)) ]"; }
$ sbatch -Q -w node2 -c 2 -C intel --wrap 'gate go'; await 1 RUNNING; tick; sbatch -Q -w node1 --wrap 'gate go'; await 2 RUNNING
$ sbatch -Q -H -c 3 --contiguous -s --wrap true; sbatch -Q -H -B 1:2:1 --wrap true; sbatch -Q -H -p debug,batch -t 5 --wrap true
$ sbatch -Q -b 2099-01-01 --wrap true; reason 6 BeginTime
$ order() { echo "$*: $(squeue -h -o %i "$@" | paste -sd' ')"; }
$ order -S u; for key in c -c f n O h d; do order -S $key; done
  -S u: 6 2 1 5 4 3
  -S c: 6 2 1 5 4 3
  -S -c: 6 2 1 5 4 3
  -S f: 6 2 1 5 4 3
  -S n: 6 2 1 5 4 3
  -S O: 6 2 1 5 4 3
  -S h: 6 2 1 5 4 3
  -S d: 6 2 1 5 4 3
$ order -S S; order -S -S; order -S S,i; order --start
  -S S: 1 2 6 3 4 5
  -S -S: 6 2 1 3 4 5
  -S S,i: 1 2 6 5 4 3
  --start: 6 3 4 5
$ order -S N; order -S -N; order -S N,i
  -S N: 2 1 3 4 5 6
  -S -N: 6 5 4 3 1 2
  -S N,i: 2 1 6 5 4 3
$ order -S H; order -S -I; order -S z
  -S H: 4 6 2 1 5 3
  -S -I: 6 2 1 5 3 4
  -S z: 4 6 2 1 5 3
$ order -S b 2>/dev/null; squeue -h -j 3 -S b -o %i
  -S b: 6 2 1 5 4 3
  3
! squeue: Invalid sort specification: b
$ squeue -h --start -P -j 4,5 -o '%i %P'
  4 batch
  5 debug
  5 batch
