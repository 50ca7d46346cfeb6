# The Slurm plugin of Snakemake 8. It first learns the defaults.
$ sinfo -o %P
  PARTITION
  batch*
  debug
  gpu
$ scontrol show config | grep -E '^(MinJobAge|MaxArraySize) '
  MaxArraySize            = 10001
  MinJobAge               = 300 sec
$ scontrol show partition | grep -oE '\b(PartitionName|MaxTime|MaxNodes|TotalCPUs|TotalNodes)=\S*' | paste -sd' '
  PartitionName=batch MaxNodes=UNLIMITED MaxTime=2-00:00:00 TotalCPUs=8 TotalNodes=2 PartitionName=debug MaxNodes=1 MaxTime=00:30:00 TotalCPUs=8 TotalNodes=2 PartitionName=gpu MaxNodes=UNLIMITED MaxTime=UNLIMITED TotalCPUs=16 TotalNodes=2
$ sacctmgr -n -s list user $USER format=account%256 | tr -d ' ' | sort
  chem
  physics
$ sshare -U --format Account%256 --noheader | tr -d ' ' | sort
  chem
  physics
# Its guess at an account relies on sacct refusing stray words.
$ sacct -nu $USER -o Account%256 '|' tail -1 >/dev/null 2>&1
? 1
# Each rule is a wrapped command that makes one step, whose input stays open.
$ run=0b1c5f3e-7d42-4a86-9d1b-5e2f6c8a9b70
$ submit() { sbatch --parsable --job-name $run --output "$PWD/logs/%j.log" --export=ALL --comment rule_map -A chem -p batch -t 10 --mem 1000 --ntasks=1 --cpus-per-task=2 -D "$PWD" "$@"; }
$ mkfifo open; submit --wrap='srun -n1 --cpu-bind=q --cpus-per-task=2 printenv SLURM_CPUS_PER_TASK <>open'
  1
$ printf '#!/bin/sh\necho "exit 3" | srun -n1 --cpu-bind=q --cpus-per-task=2 sh -s\n' | submit /dev/stdin
  2
$ settle; cat logs/1.log logs/2.log
  2
  srun: error: node1: task 0: Exited with exit code 3
$ sacct -X --parsable2 --clusters all --noheader --format=JobIdRaw,State --starttime "$(date -d '2 days ago' +%Y-%m-%dT%H:00)" --endtime now --name $run
  1|COMPLETED
  2|FAILED
$ squeue '--format=%i|%T' --states=all --noheader --name $run | sort
  1|COMPLETED
  2|FAILED
# After a failure.
$ sacct -j 2.0 --format=Reason --noheader | tr -d ' '; sacct -j 2.5 --format=Reason --noheader | tr -d ' '
  
$ sacct -j 2 -n -X -o nodelist%-256 | tr -d ' '
  node1
# The report of efficiency, less what is measured.
$ sacct --name=$run --parsable2 --noheader --format=JobID,JobName,Comment,Elapsed,TotalCPU,NNodes,NCPUS,MaxRSS,ReqMem | cut -d'|' -f1-3,6,7,9
  1|0b1c5f3e-7d42-4a86-9d1b-5e2f6c8a9b70|rule_map|1|2|1000M
  1.batch|batch||1|2|
  1.0|printenv||1|2|
  2|0b1c5f3e-7d42-4a86-9d1b-5e2f6c8a9b70|rule_map|1|2|1000M
  2.batch|batch||1|2|
  2.0|sh||1|2|
$ submit -H --wrap true; submit -H --wrap true; scancel 3 4 --clusters=all; settle
  3
  4
