# The components of a pending job are held and released one by one.
$ sbatch -Q -H -n1 : -H -n1 --wrap true; held() { squeue -h -S i -j 1,2 -o '%i %Q' | paste -sd' '; }
$ scontrol release 1+1; held; scontrol hold 2; scontrol release 1+0; held
  1+0 0 1+1 1
  1+0 1 1+1 0
$ scontrol requeue 1+1
! Invalid job id specified for job 1+1
? 1
$ scontrol requeue 2
! Job not heterogeneous job leader for job 2
? 1
$ admin scontrol suspend 1+0
! Operation not permitted on individual component of heterogeneous job for job 1+0
? 1
$ scancel 1+0; await 1 CANCELLED
# A running component can be cancelled alone, which frees its node.
$ sbatch -Q -o out -n1 : -n1 --wrap 'srun --het-group=1 sh -c "touch up; exec gate never"; echo "step: $?"; gate go; srun hostname'; eventually 'test -e up'
$ scancel -s CONT 3+1; scancel 3+1; eventually 'grep step: out'; eventually 'squeue -h -t ca -j 4 | grep 3+1'; squeue -h -o '%i %t'
  3+0 R
$ eventually 'sinfo -h -n node2 -t idle -o %N | grep node2'; touch go; eventually 'sacct -nX -j 3 | grep COMPLETED'; grep -E '^(step|node)' out; sacct -nPX -j 3 -o JobID,State | sed 's/ by .*//'
  step: 143
  node1
  3+0|COMPLETED
  3+1|CANCELLED
