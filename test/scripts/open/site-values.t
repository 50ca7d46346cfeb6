# Values that Slurm refuses by default, but that a site may allow, run on the open cluster.
$ sbatch -W --cpu-freq=powersave --acctg-freq=60 --wrap true; sloop why 1 | grep -c 'only some sites allow'
  Submitted batch job 1
  2
$ SLOOP_STRICT=1 sbatch --cpu-freq=powersave --wrap true
! sbatch: error: governor of powersave is not allowed in slurm.conf
! sbatch: error: Invalid --cpu-freq argument
? 255
