# With no version set, a finding names those that it holds for. One that the latest lacks is a note.
$ cat >job.sh <<'END'
> #!/bin/bash
> #SBATCH --mail-type=BEGIN
> #SBATCH --mail-type=END
> #SBATCH -n 2 -c 4
> #SBATCH --mem=16
> #SBATCH --output=logs/%j.out
> srun ./fit
> srun --ignore-signals=USR1 -c 4 ./fit
> END
$ sloop check --severity=note job.sh | grep -v fix:
  job.sh:3: warning: this replaces --mail-type=BEGIN of line 2 (in Slurm 25.05 and later) [repeated-option]
  job.sh:5: warning: --mem=16 is 16 megabytes [memory-unit]
  job.sh:6: note: unless the directory logs exists, the job fails at once and leaves no log (in Slurm 22.05) [log-directory]
  job.sh:7: note: srun does not take the job's --cpus-per-task, so a task may be bound to one CPU (in Slurm 22.05 to 23.02) [step-cpus]
  job.sh:8: note: srun: unrecognized option '--ignore-signals=USR1' (in Slurm 22.05 to 25.11) [option]
$ sloop check --json job.sh | grep versions
      "versions": "25.05 and later"
# A version, from the option or the cluster, leaves only its own.
$ sloop check --slurm-version=24.11 job.sh
  job.sh:5: warning: --mem=16 is 16 megabytes [memory-unit]
    fix: write 16G for gigabytes, or 16M if you mean it
  job.sh:8: error: srun: unrecognized option '--ignore-signals=USR1' [option]
    fix: remove it: --ignore-signals is an option of Slurm 26.05
? 1
$ printf '[cluster]\nslurm_version = 22.05\n' >$SLOOP_CONF; sloop check job.sh | grep -o '\[.*\]$'
  [memory-unit]
  [log-directory]
  [step-cpus]
  [option]
$ mkdir logs; sed -i '7i export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK' job.sh; sloop check job.sh | grep -o '\[.*\]$'
  [memory-unit]
  [option]
$ sloop check --slurm-version=24 job.sh
! sloop check: error: "24" is not a version such as "24.11" or "24.11.5", of 22.05, 23.02, 23.11, 24.05, 24.11, 25.05, 25.11, 26.05
? 2
