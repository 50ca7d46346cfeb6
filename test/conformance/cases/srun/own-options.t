# Mistakes in the options that only srun has.
$ srun --pty -o file true
! srun: error: --error/--input/--output are incompatible with --pty
? 1
$ srun --pty=x true
! srun: fatal: --pty=x must be numeric file descriptor
? 1
$ srun --async true
! srun: error: --async is only valid for steps submitted within an existing job allocation.
? 1
$ srun --wait-for-children true
! srun: fatal: --wait-for-children only compatible with proctrack/cgroup plugin
? 1
$ srun --bcast no-such-command
! srun: fatal: Can not execute no-such-command
? 1
$ srun --cpu-bind=map_cpu: true
! srun: error: missing list for "--cpu-bind=map_cpu:<list>"
! srun: fatal: Failed to parse --cpu-bind= values.
? 1
$ printf '* echo a\n1 echo b\n' >late.conf; srun -n 2 --multi-prog late.conf
! srun: error: Task range specification with asterisk must be last
! srun: error: Line 2 of configuration file late.conf invalid
? 1
$ printf '1-0 echo a\n' >backwards.conf; srun -n 2 --multi-prog backwards.conf
! srun: error: Invalid task range, 1-0
! srun: error: Line 1 of configuration file backwards.conf invalid
? 1
# Tasks are told of their binding.
$ bound() { srun "$@" env | grep _BIND | sort; }
$ bound --cpu-bind=map_cpu:0,1
  SLURM_CPU_BIND=quiet,map_cpu:0,1
  SLURM_CPU_BIND_LIST=0,1
  SLURM_CPU_BIND_TYPE=map_cpu:
  SLURM_CPU_BIND_VERBOSE=quiet
$ bound --hint=compute_bound
  SLURM_CPU_BIND=quiet,cores
  SLURM_CPU_BIND_LIST=
  SLURM_CPU_BIND_TYPE=cores
  SLURM_CPU_BIND_VERBOSE=quiet
$ bound --mem-bind=local
  SLURM_MEM_BIND=quiet,local
  SLURM_MEM_BIND_LIST=
  SLURM_MEM_BIND_TYPE=local
  SLURM_MEM_BIND_VERBOSE=quiet
$ bound --cpu-bind=rank
! srun: Ignoring --cpu-bind=rank. Rank binding is obsolete.
# --send-libs leads the copy to its libraries.
$ srun --bcast=$PWD/copy --send-libs /bin/printenv LD_LIBRARY_PATH
  <dir>/copy_libs
# A prolog that cannot be run.
$ srun --prolog=/no/prolog echo ran
  ran
! srun: Access denied for /no/prolog: No such file or directory
$ srun -w node1 --task-prolog=/no/prolog echo ran 2>&1 | sed 's/^\[[^]]*] //' | LC_ALL=C sort
  error: --task-prolog failed status=1
  error: run_command: user task_prolog can not be executed (/no/prolog) No such file or directory
  error: user task_prolog did not exit normally. reason: Run command failed - configuration error
  srun: error: node1: task 0: Exited with exit code 1
