# --get-user-env leaves the submitter's limits behind, and --export=NONE does not.
$ (ulimit -Sn 777; sbatch -Q --wait -o fresh --get-user-env --wrap 'ulimit -n'; sbatch -Q --wait -o kept --export=NONE --wrap 'ulimit -n')
$ grep -c 777 fresh kept
  fresh:0
  kept:1

# SLURM_UMASK sets the mask, and the job does not get the variable.
$ SLURM_UMASK=027 sbatch -Q --wait -o mask --wrap 'umask; echo "${SLURM_UMASK-unset}"'; cat mask
  0027
  unset

# A quote that stays open is reported, and kept.
$ sbatch -Q --wait -o quote --export='ALL,A=x"y,B=1' --wrap 'echo "$A"'; cat quote
  x"y,B=1
! sbatch: error: Improperly formed environment variable (A=x"y,B=1)
