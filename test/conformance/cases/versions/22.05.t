# Recorded from Slurm 22.05.8: where it differs from other versions. Debian's build adds to two names, which are masked.
$ [ -z "$SLOOP_CONF" ] || sed -i 's/^\[cluster\]/&\nslurm_version = "22.05.8"/' "$SLOOP_CONF"
$ { sbatch -V; scontrol version; scontrol show config | grep SLURM_VERSION; sinfo -h -o %v; srun -Q sinfo -V; } | sed 's/slurm-wlm/slurm/'
  slurm 22.05.8
  slurm 22.05.8
  SLURM_VERSION           = 22.05.8
  22.05.8
  slurm 22.05.8
$ b() { : >o; sbatch -QW -o o "$@"; sed 's/^slurmstepd-[a-z0-9]*/slurmstepd/' o; }
# What a step inherits.
$ b -n2 -c2 --wrap 'env | grep -E "^SLURM_(CPUS|TRES)_PER_TASK" | sort; srun -n1 printenv SLURM_CPUS_ON_NODE SLURM_CPUS_PER_TASK
> SRUN_CPUS_PER_TASK=1 srun -n1 printenv SLURM_CPUS_ON_NODE SLURM_CPUS_PER_TASK'
  SLURM_CPUS_PER_TASK=2
  4
  2
  1
  1
$ b -p gpu -n2 --gpus-per-task=1 --wrap 'env | grep -E "^SLURM_(GPUS|TRES)_PER_TASK" | sort; srun printenv CUDA_VISIBLE_DEVICES | sort'
  SLURM_GPUS_PER_TASK=1
  0
  1
# Logs.
$ id=$(sbatch --parsable -W -o no/dir/o --wrap true); echo $?; settle; sacct -nXP -j $id -o state,exitcode; ls no/dir
  1
  FAILED|0:53
! ls: cannot access 'no/dir': No such file or directory
? 2
$ srun -Q -o none/o true
! srun: error: Could not open stdout file: No such file or directory
? 1
$ sbatch -QW -a 12 -o 'name_%b_%3b_%r_%2r_%S' --wrap true; ls name_*
  name_%b_3b_%r_2r_%S
$ b --wrap 'srun nosuch' | sort
  slurmstepd: error: execve(): nosuch: No such file or directory
  srun: error: node1: task 0: Exited with exit code 2
$ id=$(sbatch --parsable -o log --wrap 'echo up; exec gate g'); eventually 'grep up log'; scancel $id; settle; sed 's/^slurmstepd-[a-z0-9]*/slurmstepd/' log
  up
  slurmstepd: error: *** JOB 8 ON node1 CANCELLED AT YYYY-MM-DDThh:mm:ss ***
# Options.
$ printf '#!/bin/sh\n#SBATCH --mail-type=BEGIN\n#SBATCH --mail-type=END\n' >mail.sh
$ scontrol show job $(sbatch -H --parsable --mail-type=FAIL mail.sh) | grep -o 'MailType.*'
  MailType=BEGIN,END,FAIL
$ t() { sbatch -Q -H "$@" --wrap true; echo "status $?"; }
$ t --get-user-env=10L
  status 0
$ t --power=level
  status 0
$ t --tres-per-task=cpu=1
  status 255
! sbatch: unrecognized option '--tres-per-task=cpu=1'
! Try "sbatch --help" for more information
$ t --segment=1 --oom-kill-step
  status 255
! sbatch: unrecognized option '--segment=1'
! Try "sbatch --help" for more information
$ t --mem-update=10@1
  status 255
! sbatch: unrecognized option '--mem-update=10@1'
! Try "sbatch --help" for more information
$ t --requeue=expedite
  status 255
! sbatch: option '--requeue' doesn't allow an argument
! Try "sbatch --help" for more information
$ t --exclusive=topo
  status 255
! sbatch: error: Invalid --exclusive specification
$ t -N1,2
  status 255
! sbatch: error: "1,2" is not a valid node count
$ t -N1 -w 'node[1-2]'
  status 1
! sbatch: error: invalid number of nodes (-N 2-1)
$ t --qos=high,normal
  status 1
! sbatch: error: Batch job submission failed: Invalid qos specification
$ t -p gpu --gres=gpu:1 --gpus-per-node=1
  status 0
$ squeue -h -o %b -j $(sbatch -H --parsable -p gpu --gres=gpu:1 --wrap true)
  gres:gpu:1
$ sbatch --test-only --wrap true 2>&1 | sed 's/Job [0-9]*/Job N/'
  sbatch: Job N to start at YYYY-MM-DDThh:mm:ss using 1 processors on nodes node1 in partition batch
