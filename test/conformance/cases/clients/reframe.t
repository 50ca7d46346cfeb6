# ReFrame looks the cluster over.
$ srun --version | grep -cE '^slurm(-wlm)? [0-9]+\.[0-9]+\.[0-9]+'
  1
$ scontrol -a show -o nodes | grep -oE '\b(NodeName|Partitions|ActiveFeatures|State)=\S*' | paste -d' ' - - - -
  NodeName=gpu1 ActiveFeatures=amd,a100_40 State=IDLE Partitions=gpu
  NodeName=gpu2 ActiveFeatures=amd State=IDLE Partitions=gpu
  NodeName=node1 ActiveFeatures=intel State=IDLE Partitions=batch,debug
  NodeName=node2 ActiveFeatures=intel State=IDLE Partitions=batch,debug
$ scontrol -a show -o partitions | grep -oE '\b(PartitionName|Default)=\S*' | paste -d' ' - -
  PartitionName=batch Default=YES
  PartitionName=debug Default=NO
  PartitionName=gpu Default=NO
$ scontrol show hostname 'node[1-2]'
  node1
  node2
$ srun --partition=debug --test-only true 2>&1 | grep -o 'partition \w*'
  partition debug
# A test is a script.
$ cat >rfm_job.sh <<'END'
> #!/bin/bash
> #SBATCH --job-name="rfm_stream_1a2b"
> #SBATCH --ntasks=2
> #SBATCH --ntasks-per-node=1
> #SBATCH --cpus-per-task=2
> #SBATCH --output=rfm_job.out
> #SBATCH --error=rfm_job.err
> #SBATCH --time=0:10:0
> #SBATCH --exclusive
> #SBATCH --constraint=(intel)
> #SBATCH --hint=nomultithread
> srun --cpus-per-task=2 --export=ALL,SIZE=9 bash -c 'echo $SIZE $SLURM_CPUS_PER_TASK'
> gate go; exit 2
> END
$ sbatch rfm_job.sh; await 2 RUNNING; sbatch --array=0-3 -H rfm_job.sh
  Submitted batch job 2
  Submitted batch job 3
$ poll() { SLURM_TIME_FORMAT=%s sacct -S "$(date +%F)" -P -j $1 -o jobid,state,exitcode,end,nodelist | sed -E 's/\|[0-9]{10}\|/|EPOCH|/'; }
$ squeue -h -j 3 -o '%A|%r'
  3|JobHeldUser
$ squeue -h -j 2,3 -o '%%i|%%T|%%N|%%r' | sort
  2|RUNNING|node[1-2]|None
  3_[0-3]|PENDING||JobHeldUser
$ scancel 3; touch go; settle; poll 2; cat rfm_job.out rfm_job.err
  JobID|State|ExitCode|End|NodeList
  2|FAILED|2:0|EPOCH|node[1-2]
  2.batch|FAILED|2:0|EPOCH|node1
  2.0|COMPLETED|0:0|EPOCH|node[1-2]
  9 2
  9 2
