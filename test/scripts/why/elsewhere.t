# sloop why says where a job could run.
$ cat >$SLOOP_CONF <<'EOF2'
> [[nodes]]
> names = "cpu1"
> cpus = 2
> memory = "2G"
> [[nodes]]
> names = "gpu[1-2]"
> cpus = 2
> memory = "2G"
> gres = ["gpu:1"]
> [[partitions]]
> name = "batch"
> nodes = "cpu1"
> default = true
> [[partitions]]
> name = "gpu"
> nodes = "gpu1"
> [[partitions]]
> name = "spare"
> nodes = "gpu2"
> EOF2
$ sbatch -Q -W --wrap 'echo "RuntimeError: No CUDA GPUs are available"; exit 1'; sloop why | tail -n 1
  It asked for no GPU, and so saw none. Partitions gpu, spare have them: add --partition=gpu --gpus=1.
$ admin scontrol update nodename=gpu1 state=drain reason=fan; sbatch -Q -p gpu -G 1 --wrap true; sloop why | tail -n 1
  Partition spare has such GPUs: `scontrol update job=2 Partition=spare` moves it there.
$ printf '#!/bin/sh\n#SBATCH --gres=gpu:1\n' | sloop check - | tail -n 1
    fix: write --partition=gpu or spare, which takes the job, or ask for what the nodes have: partition batch has 1 x (2 CPUs, 2G)

# A reservation is offered only to those whom it admits.
$ admin scontrol create reservation=class nodes=cpu1 start=now duration=60 users=$(id -un) >/dev/null
$ sbatch -Q --wrap true; sloop why | grep -i 'reservation'
  Reservation class has cpu1 from ...
  The job may use it: `scontrol update job=3 ReservationName=class`, or submit with --reservation=class.
$ admin scontrol update reservation=class users=daemon >/dev/null; sloop why | grep -i 'reservation'
  Reservation class has cpu1 from ...
$ scancel 2 3
