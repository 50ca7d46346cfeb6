# The open cluster accepts any name, and shows it back.
$ sbatch -W -p gpu-a100 -A Proj42 -q long -C 'zen3&ib' -L ansys:4 --reservation=course -w cn042 --gres=lscratch:10 \
>   --wrap 'echo $SLURM_JOB_PARTITION $SLURM_JOB_ACCOUNT $SLURM_JOB_QOS $SLURM_JOB_RESERVATION $SLURMD_NODENAME'; cat slurm-1.out
  Submitted batch job 1
  gpu-a100 Proj42 long course <host>
$ squeue -h -t all -o '%P %a %q %f %W %v %n %b'
  gpu-a100 Proj42 long zen3&ib ansys:4 course cn042 gres/lscratch:10
$ sloop why 1 | grep accepted
    - accepted the generic resource lscratch, which is not defined here
    - accepted the constraint zen3&ib, which is not defined here
    - accepted the node list cn042, which is not defined here
    - accepted the partition gpu-a100, which is not defined here
    - accepted the account Proj42, which is not defined here
    - accepted the QOS long, which is not defined here
    - accepted the licence ansys, which is not defined here
    - accepted the reservation course, which is not defined here

# A job that names nothing is not adapted, and a malformed constraint is still refused.
$ sbatch -Q -W --wrap true; sloop why 2 | grep -c adapted
  0
? 1
$ sbatch -C '(zen3' --wrap true
! sbatch: error: Batch job submission failed: Invalid feature specification
? 1

# SLOOP_STRICT refuses instead.
$ SLOOP_STRICT=1 sbatch -p gpu-a100 --wrap true
! sbatch: error: SLOOP_STRICT forbids this adaptation: accepted the partition gpu-a100, which is not defined here
! sbatch: error: Batch job submission failed: Invalid partition name specified
? 1
$ SLOOP_STRICT=1 sbatch -Q -W --wrap true

# Declaring partitions closes that list, and no other.
$ printf '[[partitions]]\nname = "work"\n' >$SLOOP_CONF
$ sbatch -p gpu-a100 --wrap true
! sbatch: error: invalid partition specified: gpu-a100
! sbatch: error: Batch job submission failed: Invalid partition name specified
? 1
$ sbatch -Q -W -p work -A anything --wrap true
