# As in Slurm, neither a job nor a step is held to less than 30 MB.
$ hold() { echo "awk 'BEGIN { s = \"x\"; while (length(s) < $1) s = s s; system(\"sleep 1\") }'"; }
$ sbatch -Q -W --mem=1 --wrap "$(hold 4000000)"; sbatch -Q -W --mem=200 --wrap "srun --mem=1 $(hold 4000000)"
$ sbatch -Q -W --mem=1 --wrap "$(hold 100000000)"; sacct -nXP -o State
  COMPLETED
  COMPLETED
  OUT_OF_MEMORY
