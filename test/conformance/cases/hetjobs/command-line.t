# What concerns the whole job reaches every component, from any part of the command line.
$ list() { squeue -h -j $1 -S i -o '%K %j %a %l %P %C %m' | cut -d' ' -f2-; }
$ list $(sbatch --parsable -H -n1 : -n2 -J late -A chem -t 5 --mem=1G --wrap true)
  late chem 5:00 batch 1 1G
  late chem 5:00 batch 2 1G
$ list $(sbatch --parsable -H --mem-per-cpu=100 : --mem=1G --wrap true)
  wrap physics 1:00:00 batch 1 100M
  wrap physics 1:00:00 batch 1 1G

# The command line's last part also goes for the script's further components.
$ printf '#!/bin/sh\n#SBATCH -J a -n1\n#SBATCH hetjob\n#SBATCH -J b -n2 -t 5\n' >het.sh
$ list $(sbatch --parsable -H -J typed -t 9 -p debug het.sh)
  typed physics 9:00 debug 1 500M
  typed physics 9:00 debug 2 500M

# Slurm complains of #SLURM once for each component from there on.
$ printf '#!/bin/sh\n#SBATCH -n1\n#SBATCH hetjob\n#SLURM -n1\n#SBATCH hetjob\n' | sbatch -H
  Submitted batch job 7
! sbatch: error: Change from #SLURM to #SBATCH in your script and verify the options are valid in sbatch
! sbatch: error: Change from #SLURM to #SBATCH in your script and verify the options are valid in sbatch
