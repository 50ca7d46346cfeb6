# A twin of many nodes runs only as many jobs at once as this machine has memory for.
$ printf 'ClusterName=big\nDefMemPerCPU=4000\nNodeName=n[1-100] CPUs=64 RealMemory=256000\nPartitionName=a Nodes=ALL Default=YES\n' >slurm.conf
$ sloop init -o - --from slurm.conf | sed 's/^job_memory.*/&\ntotal_memory = "800M"/' >$SLOOP_CONF
$ sbatch -Q -a 1-5 --wrap 'gate g'; eventually 'squeue -h -o %r | grep HostMemory'; squeue -h -S i -o '%i %T %r'
  1_1 RUNNING None
  1_2 RUNNING None
  1_3 RUNNING None
  1_[4-5] PENDING HostMemory
$ sloop why 1_4 | tr '\n' ' ' | grep -o 'as many jobs as it has memory for'
  as many jobs as it has memory for
$ touch g; settle; sacct -nXP -o state | uniq -c
        5 COMPLETED
# Jobs that wait for their own jobs do not keep those from starting.
$ sbatch -Q -J outer -a 1-5 --wrap 'gate h; sbatch -Q -W -J inner --wrap true'; eventually 'squeue -h -o %r | grep HostMemory'
$ touch h; settle; sacct -nXP --name outer,inner -o jobname,state | sort | uniq -c
        5 inner|COMPLETED
        5 outer|COMPLETED
