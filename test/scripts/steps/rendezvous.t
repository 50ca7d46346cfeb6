# The torchrun idiom in the open cluster: the first node's name is an address that
# rank 0 can listen on, and that the other node's tasks can reach.
$ cat >meet.py <<'EOF'
> import os, socket, time
> address = os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"])
> rank, size = int(os.environ["SLURM_PROCID"]), int(os.environ["SLURM_NTASKS"])
> if rank == 0:
>     server = socket.create_server(address)
>     print(*sorted(server.accept()[0].makefile().read() for _ in range(size - 1)), sep="\n")
> else:
>     link = socket.socket()
>     while link.connect_ex(address):
>         link = socket.socket(); time.sleep(0.05)
>     link.sendall(b"rank %d on node %s" % (rank, os.environ["SLURM_NODEID"].encode()))
> EOF
$ cat >job.sh <<'EOF'
> #!/bin/bash
> #SBATCH --nodes=2 --ntasks-per-node=2 --partition=gpu
> export MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -1)
> export MASTER_PORT=$(python3 -c 'import socket; print(socket.create_server(("", 0)).getsockname()[1])')
> srun --kill-on-bad-exit=1 python3 meet.py >met
> EOF
$ sbatch -Q -W job.sh; cat met
  rank 1 on node 0
  rank 2 on node 1
  rank 3 on node 1
