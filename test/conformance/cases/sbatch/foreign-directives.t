# What #PBS and #BSUB lines come to, as -v lists it.
$ v() { printf '#!/bin/sh\n%b\n' "$1" | sbatch -H -v 2>&1 | grep -vE 'defined|-----|hold |verbose |Submitted'; }

# With any #BSUB line, #PBS lines are not read.
$ v '#PBS -N pbs\n#BSUB -n 2 -M 1G'
  sbatch: mem-per-cpu         : 1G
  sbatch: ntasks              : 2

# Only select, ncpus and mpiprocs end at a colon, and only the others at a comma.
$ v '#PBS -l select=1:ncpus=2:mem=1gb'
  sbatch: mem                 : 1G
  sbatch: mincpus             : 2
  sbatch: nodes               : 1
$ v '#PBS -l select=1:ncpus=2:mem=1gb:ngpus=1'
  sbatch: error: Invalid --mem specification
$ v '#PBS -l select=1:ncpus=2,mem=1gb'
  sbatch: error: Invalid numeric value "2,mem=1gb" for --mincpus.
$ v '#PBS -l pmem=1gb,file=100b,nodes=node1:ppn=1+node2:ppn=1'
  sbatch: nodelist            : node[1-2]
  sbatch: ntasks              : 2
  sbatch: tmp                 : 100

# Each -v adds variables, and a mask must fit.
$ v '#SBATCH --export=C=3\n#PBS -v A=1\n#PBS -v B=2'
  sbatch: export              : C=3,A=1,B=2
$ v '#PBS -W umask=999'
  sbatch: error: Invalid -W umask= specification
