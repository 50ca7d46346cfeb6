# A job that outlasts its limit is ended, and says so.
$ sloop init first-course >/dev/null; export SLOOP_TIME_SCALE=120
$ printf '#!/usr/bin/env bash\n#SBATCH -t 00:01 # one second, which is rounded up\necho begun\ngate never\n' >job.sh
$ sbatch -Q -W -p bsudfq job.sh; cat slurm-1.out; sacct -nXP -j 1 -o state
  begun
  ...*** JOB 1 ON cpu101 CANCELLED AT YYYY-MM-DDThh:mm:ss DUE TO TIME LIMIT ***
  TIMEOUT
$ srun -p shortgpu --gres=gpu:1 printenv SLURMD_NODENAME
  gpu101
