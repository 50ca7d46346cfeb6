# A command in a job never overtakes the news of that job's steps.
$ sbatch -Q -W -o out --wrap 'for i in $(seq 20); do srun squeue -h -s -o %i; squeue -h -s -o %i; done'
$ grep -c '^1\.[0-9]' out; grep '^1\.[0-9]' out | uniq | wc -l
  20
  20
