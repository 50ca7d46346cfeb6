$ sbatch -Q -N 2 --wrap 'srun true'; settle
# Of the counts, only the nodes asked for heed --units.
$ sacct -nP -o NNodes,ReqNodes,AllocNodes,ReqCPUS --units=G
  2|0.00G|2|2
  1|0.00G|1|1
  2|0.00G|2|2
