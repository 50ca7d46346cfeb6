# The usual answers make a script that runs.
$ yes '' | sloop new hello.sh 2>/dev/null
  Wrote hello.sh. Submit it with sbatch, and watch it with squeue.
$ sloop check hello.sh && sbatch -Q --wait hello.sh && cat hello-1.out
  Hello from ...

# A file that exists is kept, and answers that end early write nothing.
$ yes '' | sloop new hello.sh
! sloop new: error: hello.sh exists already; name another file
? 1
$ echo name | sloop new half.sh 2>&1 | tail -n 1; ls half.sh 2>/dev/null
  sloop new: error: the answers ended early; nothing was written
? 2

# The choices are the cluster's, and what it would refuse is asked again.
$ cat >site.toml <<'EOF'
> [[nodes]]
> names = "n1"
> cpus = 4
> memory = "8G"
> gres = ["gpu:a100:2"]
> [[partitions]]
> name = "short"
> nodes = "n1"
> default = true
> [[partitions]]
> name = "long"
> nodes = "n1"
> max_time = "00:30:00"
> EOF
$ printf '%s\n' 'run "#2"' long 8 4 2G a100:1 '' 1-3 './fit $SLURM_ARRAY_TASK_ID' | sloop new --cluster site.toml fit.sh 2>&1 | sed 's/\]: */]\n/g'
  Name of the job [fit]
  Partition (short, long) [short]
  CPUs (a node has up to 4) [1]
  More processors requested than permitted
    fix: ask for what the nodes have: partition long has 1 x (4 CPUs, 8G, gpu:a100:2)
  CPUs (a node has up to 4) [1]
  Memory (a node has up to 8G) [1G]
  GPUs, as N or TYPE:N (a node has a100:2) [none]
  Time limit, as HH:MM:SS (up to 00:30:00) [00:30:00]
  Indices to run it for, as in 1-10 [none]
  Command to run [echo "Hello from task $SLURM_ARRAY_TASK_ID"]
  Wrote fit.sh. Submit it with sbatch, and watch it with squeue.
$ grep . fit.sh
  #!/bin/bash
  #SBATCH --job-name="run \"#2\""
  #SBATCH --partition=long
  #SBATCH --cpus-per-task=4
  #SBATCH --mem=2G
  #SBATCH --gpus=a100:1
  #SBATCH --time=00:30:00
  #SBATCH --array=1-3
  #SBATCH --output=%x-%A_%a.out
  set -euo pipefail
  ./fit $SLURM_ARRAY_TASK_ID
