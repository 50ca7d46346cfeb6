# With no GPU, a job has the variables that it asked for, and no device.
$ show='echo $SLURM_GPUS_ON_NODE ${SLURM_STEP_GPUS-$SLURM_JOB_GPUS} "[${CUDA_VISIBLE_DEVICES-unset}]"'
$ CUDA_VISIBLE_DEVICES=7 sbatch -Q -W -o out -N 2 --gpus=3 --wrap "$show; srun -l sh -c '$show' | sort; srun -N 1 -n 1 --gpus=1 sh -c '$show'"; tail -n +2 out
  2 0,1 []
  0: 2 0,1 []
  1: 1 0 []
  1 0 []
$ srun -Q sh -c "$show"
  [unset]

# Pretend GPUs have an nvidia-smi, which says what it is.
$ printf '[runner]\ngpus = "pretend"\n' >$SLOOP_CONF; scontrol reconfigure
$ srun -Q --gres=gpu:a100:2 sh -c 'nvidia-smi | head -n 1; nvidia-smi -L; nvidia-smi --query-gpu=index,memory.total,power.draw --format=csv
> nvidia-smi -i 1 --query-gpu=name,memory.free --format=csv,noheader,nounits; nvidia-smi -lms 10 --query-gpu=count --format=csv,noheader | head -n 3'
  This is sloop's stand-in for nvidia-smi. These GPUs are pretend ones: no program can compute on them.
  GPU 0: NVIDIA A100 (sloop stand-in) (UUID: GPU-...0)
  GPU 1: NVIDIA A100 (sloop stand-in) (UUID: GPU-...1)
  index, memory.total [MiB], power.draw
  0, 40960 MiB, [N/A]
  1, 40960 MiB, [N/A]
  NVIDIA A100 (sloop stand-in), 40960
  2
  2
  2
$ srun -Q nvidia-smi 2>/dev/null
  No devices were found
? 6
