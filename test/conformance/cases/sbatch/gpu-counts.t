# Numbers of GPUs that cannot all hold are refused by sbatch itself.
$ try() { sbatch -Q -H -p gpu "$@" --wrap true; }
$ try -G2 --gres=gpu:3
! sbatch: error: Failed to ensure --gpus >= --gres=gpu/--gpus-per-node >= --gpus-per-socket
! sbatch: error: Invalid generic resource (gres) specification
? 1
$ try -G3 --gres=gpu:2
! sbatch: error: Failed to validate job spec, --gpus is not multiple of --gres=gpu/--gpus-per-node
! sbatch: error: Invalid generic resource (gres) specification
? 1
$ try -G3 --gpus-per-task=2
! sbatch: error: Failed to validate job spec, --gpus not multiple of --gpus-per-task
! sbatch: error: Invalid generic resource (gres) specification
? 1
$ try -G4 --gpus-per-task=1 -n2
! sbatch: error: Failed to validate job spec. Based on --gpus and --gpus-per-task number of requested tasks differ from -n/--ntasks.
! sbatch: error: Invalid generic resource (gres) specification
? 1
$ try -G4 --gpus-per-node=2 -N1
! sbatch: error: Failed to validate job spec. Based on --gpu and --gres=gpu/--gpus-per-node required nodes (2) doesn't fall between min_nodes (1) and max_nodes (1) boundaries.
! sbatch: error: Invalid generic resource (gres) specification
? 1
$ try --gpus-per-node=1 --gpus-per-task=2 -n1
! sbatch: error: Failed to ensure --gpus >= --gpus-per-task
! sbatch: error: Invalid generic resource (gres) specification
? 1
$ try --gpus-per-node=3 --gpus-per-task=2 -n1
! sbatch: error: Failed to validate job spec, --gres=gpu/--gpus-per-node not multiple of --gpus-per-task.
! sbatch: error: Invalid generic resource (gres) specification
? 1
$ try --gpus-per-node=2 --gpus-per-task=1 -n2 --ntasks-per-node=1
! sbatch: error: Failed to validate job spec. Based on --gres=gpu/--gpus-per-node and --gpus-per-task requested number of tasks per node differ from --ntasks-per-node.
! sbatch: error: Invalid generic resource (gres) specification
? 1
$ try --gpus-per-node=2 --gpus-per-socket=1 --sockets-per-node=1
! sbatch: error: Failed to validate job spec. Based on --gres=gpu/--gpus-per-node and --gpus-per-socket required number of sockets differ from --sockets-per-node.
! sbatch: error: Invalid generic resource (gres) specification
? 1
$ try --ntasks-per-gpu=2 -n3
! sbatch: error: Failed to validate job spec, -n/--ntasks has to be a multiple of --ntasks-per-gpu.
! sbatch: error: Invalid generic resource (gres) specification
? 1
$ try --ntasks-per-gpu=2
! sbatch: error: gres_job_state_validate: --ntasks-per-tres needs either a GRES GPU specification or a node/ntask specification
! sbatch: error: Invalid generic resource (gres) specification
? 1
$ try --mem-per-gpu=1G
! sbatch: error: Requested mem_per_tres=gres/gpu:1024 but did not request any GPU.
! sbatch: error: Invalid generic resource (gres) specification
? 1
$ try --cpus-per-gpu=1
! sbatch: error: Requested cpus_per_tres=gres/gpu:1 but did not request any GPU.
! sbatch: error: Invalid generic resource (gres) specification
? 1

# A fixed number of nodes implies the tasks that --gpus-per-task needs.
$ try -N2 --gpus-per-task=1; try -N2 --ntasks-per-node=2 --gpus-per-task=1
$ try --ntasks-per-node=2 --gpus-per-task=1
! sbatch: error: Failed to validate job spec. --gpus-per-task or --tres-per-task used without either --gpus or -n/--ntasks is not allowed.
! sbatch: error: Invalid generic resource (gres) specification
? 1

# Two ways to say one thing.
$ try --gpus-per-node=1 --gres=gpu:1
! sbatch: fatal: --gpus-per-node and --gres=gpu are mutually exclusive.
? 1
$ try -G a100:1 --gres=gpu:1
! sbatch: error: Invalid GRES specification (with and without type identification)
? 1
$ try -n1 --gpus-per-task=1 --tres-per-task=gres/gpu=2
! sbatch: fatal: You can not have --tres-per-task=gres/gpu= and --gpus-per-task please use one or the other
? 1

# A test gives an unknown resource as sbatch's own error.
$ sbatch --test-only --gres=fpga:1 --wrap true
! sbatch: error: Invalid generic resource (gres) specification
? 1
