# 320 tasks on 20 nodes lose no line.
$ srun -Q -N 20 -n 320 -l sh -c 'echo $SLURM_PROCID on $SLURM_NODEID' >lines
$ for rank in $(seq 0 319); do printf '%3d: %d on %d\n' $rank $rank $((rank / 16)); done | cmp - <(sort -n lines)

# A step past the limit is refused before it has a job.
$ srun -O -n 10001 true
! srun: error: a step may have at most 10000 tasks, not 10001
? 1
$ sacct -nX -o JobID | wc -l
  1
