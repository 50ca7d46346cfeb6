# What -j makes of ids that are not quite right.
$ sbatch -Q -W --wrap 'srun true'; settle
$ for id in 1_ 1_-1 1_x '1_[2]' 1_1_2 1_1+0 1+ 1+x 1+-1 1+129 1. 1.-1 1.x 1.4294967280 1.0+0 1.0+x 1.0+1x 1.0+999 4294967293 s1 +1; do sacct -n -j "$id"; done
! sacct: fatal: Bad job/step specified: 1_: Job Array ID must not be an empty string
! sacct: fatal: Bad job/step specified: 1_-1: Job Array ID can not be a negative number
! sacct: fatal: Bad job/step specified: 1_x: Job Array ID includes unexpected non-numeric characters
! sacct: fatal: Bad job/step specified: 1_[2]: JobID includes unexpected non-numeric characters
! sacct: fatal: Bad job/step specified: 1_1_2: JobID includes unexpected non-numeric characters
! sacct: fatal: Bad job/step specified: 1_1+0: Unknown error 2145
! sacct: fatal: Bad job/step specified: 1+: HetJob component must not be an empty string
! sacct: fatal: Bad job/step specified: 1+x: Unknown error 2149
! sacct: fatal: Bad job/step specified: 1+-1: HetJob component can not be a negative number
! sacct: fatal: Bad job/step specified: 1+129: HetJob component larger than acceptable range
! sacct: fatal: Bad job/step specified: 1.: StepID must not be an empty string
! sacct: fatal: Bad job/step specified: 1.-1: StepID can not be a negative number
! sacct: fatal: Bad job/step specified: 1.x: StepID includes unexpected non-numeric characters
! sacct: fatal: Bad job/step specified: 1.4294967280: StepID larger than acceptable range
! sacct: fatal: Bad job/step specified: 1.0+0: HetStep component can not be zero
! sacct: fatal: Bad job/step specified: 1.0+x: HetStep component must not be an empty string
! sacct: fatal: Bad job/step specified: 1.0+1x: HetStep component includes unexpected non-numeric characters
! sacct: fatal: Bad job/step specified: 1.0+999: HetStep component larger than acceptable range
! sacct: fatal: Bad job/step specified: 4294967293: JobID larger than acceptable range
! sacct: fatal: Bad job/step specified: s1: SLUID is invalid
! sacct: fatal: Bad job/step specified: +1
? 1
$ for id in 1.BATCH 1.0+1 1.0+ 1.TBD 1+0 1_0 001; do echo "$id: $(sacct -nP -j "$id" -o JobID | xargs)"; done
  1.BATCH: 1.batch
  1.0+1: 1.0
  1.0+: 1.0
  1.TBD: 
  1+0: 
  1_0: 
  001: 1 1.batch 1.0
$ for id in +1 ' 1' 1.TBD 1+5 1.0+0; do squeue -h -t all -j "$id" -o %i; done
  1
  1
  1
  1
! squeue: error: Invalid job id: 1.0+0
? 1
# Only the first list of nodes counts, and an empty one has no node.
$ sacct -nPX -N 'node[1-2]' -N gpu1 -o JobID; sacct -nPX -N '' -o JobID
  1
! sacct: error: Already asked for nodes 'node[1-2]'
# Any beginning of ALL is every field.
$ for name in A al ALL%3; do sacct -P -j 99 -o $name | tr '|' '\n' | wc -l; done; sacct -P -j 99 -o Ac
  123
  123
  123
  Account
$ SLURM_TIME_FORMAT=%d.%m. sacct -S 2020-02-03 -E 2020-01-01
! sacct: error: Start time (03.02.) requested is after end time (01.01.).
? 1
