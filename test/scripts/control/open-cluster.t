# What workflow tools ask of the open cluster, which has no file.
$ sinfo -h -o '%P %G %l %p'
  main* ... infinite 1
# A partition that a job could name is found when it is asked for.
$ sinfo -h -p site -o '%P %a %D'; scontrol show partition site | head -1
  site up 1
  PartitionName=site
$ scontrol show config | grep -E '^(MinJobAge|MaxArraySize|DefMemPer)'
  DefMemPerNode           = UNLIMITED
  MaxArraySize            = ...
  MinJobAge               = 300 sec
# Every word of a partition is a key with a value.
$ scontrol -M anywhere show part -o | tr ' ' '\n' | grep -cv '^[A-Za-z]*=.'
  0
? 1
# A job that asks for more than there is fills the node, and no more.
$ sbatch -Q -N 3 -c 512 --mem 900G --wrap 'scontrol show hostnames | wc -l | xargs >nodes; gate go'; eventually 'test -s nodes'; cat nodes
  3
$ sinfo -h -o '%F %t'; sinfo -h -o %C | awk -F/ '{ print ($1 == $4), $2 }'
  1/0/0/1 alloc
  1 0
$ scontrol show job 1 | grep -o 'SystemComment=.'
  SystemComment=...
$ scancel --clusters=all 1; settle
# What sloop lacks says so, and fails.
$ scontrol shutdown
! scontrol: error: shutdown is not supported: use sloop stop
? 1
$ scontrol show slurmd
! scontrol: error: show slurmd is not supported: the nodes have no daemons
? 1
$ scontrol show hostnames 'a[1-60000]b[1-60000]'
! scontrol: error: Too many hosts in list (the limit is 1048576)
! Invalid hostlist: a[1-60000]b[1-60000]
# The end of the input answers no, and a pending job cannot be signalled. Slurm keeps trying in both cases.
$ sbatch -Q -H --wrap true; scancel -i 2 </dev/null; echo; scancel -s USR1 2
  Cancel job_id=2 name=wrap partition=main [y/n]? 
! scancel: error: Kill job error on job id 2: Job can not be altered now, try again later
? 1
# Half of a very large array goes at once.
$ sbatch -Q -H -a 1-900000 --wrap true; scancel '3_[1-450000]'; scontrol update job=3 comment=rest; squeue -h -j 3 -o '%i %k'
  3_[450001-900000] rest
# The cluster can be saved as a slurm.conf.
$ scontrol write config saved; grep -c '^PartitionName=main' saved.*
  Slurm config saved to saved.YYYY-MM-DDThh:mm:ss
  1
# An update's total of CPUs is adapted as a submission's is.
$ id=$(sbatch --parsable -H -o cpus --wrap 'echo $SLURM_JOB_CPUS_PER_NODE'); scontrol update job=$id NumCPUs=512; scontrol release $id; eventually 'test -s cpus'; cat cpus
  512
# Jobs that all have the lowest priority can still be put in order.
$ for name in a b c; do id=$(sbatch --parsable -b now+1hour -J $name --wrap true); done; scontrol top $id,$((id - 1)); squeue -h -n a,b,c -S -p -o %j | xargs
  c b a
