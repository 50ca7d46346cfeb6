# Recorded from Slurm 24.11.5: where it differs from other versions. Debian's build adds to two names, which are masked.
$ [ -z "$SLOOP_CONF" ] || sed -i 's/^\[cluster\]/&\nslurm_version = "24.11.5"/' "$SLOOP_CONF"
$ { sbatch -V; scontrol version; scontrol show config | grep SLURM_VERSION; sinfo -h -o %v; srun -Q sinfo -V; } | sed 's/slurm-wlm/slurm/'
  slurm 24.11.5
  slurm 24.11.5
  SLURM_VERSION           = 24.11.5
  24.11.5
  slurm 24.11.5
$ b() { : >o; sbatch -QW -o o "$@"; sed 's/^slurmstepd-[a-z0-9]*/slurmstepd/' o; }
# What a step inherits.
$ b -n2 -c2 --wrap 'env | grep -E "^SLURM_(CPUS|TRES)_PER_TASK" | sort; srun -n1 printenv SLURM_CPUS_ON_NODE SLURM_CPUS_PER_TASK
> SRUN_CPUS_PER_TASK=1 srun -n1 printenv SLURM_CPUS_ON_NODE SLURM_CPUS_PER_TASK'
  SLURM_CPUS_PER_TASK=2
  SLURM_TRES_PER_TASK=cpu=2
  2
  2
  2
  2
$ b -p gpu -n2 --gpus-per-task=1 --wrap 'env | grep -E "^SLURM_(GPUS|TRES)_PER_TASK" | sort; srun printenv CUDA_VISIBLE_DEVICES | sort'
  SLURM_TRES_PER_TASK=gres/gpu=1
  0
  1
# Logs.
$ id=$(sbatch --parsable -W -o no/dir/o --wrap true); echo $?; settle; sacct -nXP -j $id -o state,exitcode; ls no/dir
  0
  COMPLETED|0:0
  o
$ srun -Q -o none/o true
$ sbatch -QW -a 12 -o 'name_%b_%3b_%r_%2r_%S' --wrap true; ls name_*
  name_2_002_%r_2r_%S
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
  status 255
! sbatch: unrecognized option '--power=level'
! Try "sbatch --help" for more information
$ t --tres-per-task=cpu=1
  status 0
$ t --segment=1 --oom-kill-step
  status 0
$ t --mem-update=10@1
  status 255
! sbatch: unrecognized option '--mem-update=10@1'
! Try "sbatch --help" for more information
$ t --requeue=expedite
  status 255
! sbatch: option '--requeue' doesn't allow an argument
! Try "sbatch --help" for more information
$ t --exclusive=topo
  status 0
$ t -N1,2
  status 0
$ t -N1 -w 'node[1-2]'
  status 0
$ t --qos=high,normal
  status 0
$ t -p gpu --gres=gpu:1 --gpus-per-node=1
  status 0
$ squeue -h -o %b -j $(sbatch -H --parsable -p gpu --gres=gpu:1 --wrap true)
  gres/gpu:1
$ sbatch --test-only --wrap true 2>&1 | sed 's/Job [0-9]*/Job N/'
  sbatch: Job N to start at YYYY-MM-DDThh:mm:ss using 1 processors on nodes node1 in partition batch
$ squeue --json | tr -d '\\' | grep -o 'data_parser/v[0-9.]*'
  data_parser/v0.0.42
$ for gpus in '' '-p gpu --gres=gpu:1'; do timeout 20 sbatch -QW -o out -n1 --ntasks-per-node=4 $gpus --wrap 'echo $SLURM_NTASKS'; cat out; rm out; done
  1
  1
