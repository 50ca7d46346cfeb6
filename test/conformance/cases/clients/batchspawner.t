# JupyterHub's batchspawner pipes a script in. Its srun inherits the list of variables.
$ cat >template <<END
> #!/bin/bash
> #SBATCH --output=$PWD/jupyterhub_slurmspawner_%j.log
> #SBATCH --job-name=spawner-jupyterhub
> #SBATCH --chdir=$PWD
> #SBATCH --export=PATH,JUPYTERHUB_API_TOKEN,JUPYTERHUB_USER
> #SBATCH --get-user-env
> #SBATCH --partition=debug
> #SBATCH --time=00:20:00
> #SBATCH --mem=1G
> #SBATCH --cpus-per-task=2
> set -euo pipefail
> trap 'echo SIGTERM received' TERM
> srun bash -c 'echo \$JUPYTERHUB_API_TOKEN \$JUPYTERHUB_USER \${OTHER-unset}; touch up; exec sleep 600'
> echo "jupyterhub-singleuser ended gracefully"
> END
$ JUPYTERHUB_API_TOKEN=token JUPYTERHUB_USER=ada OTHER=1 sbatch --parsable <template
  1
$ eventually '[ -e up ]'; squeue -h -j 1 -o '%T %B'
  RUNNING node1
$ scancel 1; settle; squeue -h -j 1 -o '%T %B'
$ grep -v '^srun\|error:' jupyterhub_slurmspawner_1.log
  token ada unset
  SIGTERM received
$ sbatch --parsable -H <template; squeue -h -j 2 -o '%T %B'
  2
  PENDING n/a
$ squeue -h -j 99 -o '%T %B'
! slurm_load_jobs error: Invalid job id specified
? 1
