# A job on whole nodes runs a step of any size, and says so once.
$ sbatch -Q -W -N 2 --exclusive -o out --wrap 'srun -n 32 hostname | sort | uniq -c | wc -l; srun -n 8 -c 9 --gpus-per-task=1 --mem-per-cpu=1T printenv SLURM_CPUS_PER_TASK | uniq -c | xargs'; cat out
  sloop: a step is larger than its job asked for, and runs as it would on whole nodes that are large enough.
  2
  8 9
# It gets no more nodes, nor more memory than it has named.
$ sbatch -Q -W -N 2 --exclusive --mem=100 -o out --wrap 'srun -N 3 true; srun -n 32 --mem=200 true; true'; grep -c error out
  2
# Any other job is held to what it asked for, and so is this one where nothing may be adapted.
$ sbatch -Q -W -N 2 -o out --wrap 'srun -n 32 true; true'; cat out
  srun: error: Unable to create step for job 3: More processors requested than permitted
$ SLOOP_STRICT=1 sbatch -Q -W --exclusive -o out --wrap 'srun -n 4096 true; true'; cat out
  srun: error: Unable to create step for job 4: More processors requested than permitted
