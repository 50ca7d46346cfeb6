# Steps that are named before their job are the only ones of it that are shown.
$ sbatch -Q --wrap 'srun true; srun true'; settle
$ for ids in 1.batch,1 1,1.batch 1.0,1,1.1; do echo $ids: $(sacct -nP -j $ids -o JobID); done
  1.batch,1: 1 1.batch
  1,1.batch: 1 1.batch 1.0 1.1
  1.0,1,1.1: 1 1.0
