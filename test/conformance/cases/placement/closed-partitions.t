# A list of partitions loses those that take no jobs.
$ show() { squeue -h -j $(sbatch --parsable "$@" --wrap true) -o '%P %l'; }
$ admin scontrol update PartitionName=batch State=DRAIN
$ show -H -p batch,debug; show -H -p batch,gpu -t 3-0
  debug 30:00
  gpu 3-00:00:00

# One that is down takes jobs of any size.
$ admin scontrol update PartitionName=batch State=DOWN
$ show -n 20; show -c 8; show -N3; for id in 3 4 5; do reason $id PartitionDown; done
  batch 1:00:00
  batch 1:00:00
  batch 1:00:00
$ scancel --me; admin scontrol update PartitionName=batch State=UP

# A job that is not first in line waits for that, before it waits for a licence.
$ sbatch -Q -N2 --exclusive --wrap 'gate go'; await 6 RUNNING; sbatch -Q --wrap true; reason 7 Resources
$ sbatch -Q -p gpu -L matlab:2 --wrap 'gate go'; await 8 RUNNING; sbatch -Q -L matlab --wrap true; reason 9 Priority

# A job that fits a partition that is down shows its nodes as any other does.
$ admin scontrol update PartitionName=debug State=DOWN; scontrol show job $(sbatch --parsable -p debug --wrap true) | grep -o 'NumNodes=[^ ]*'
  NumNodes=1
$ admin scontrol update PartitionName=batch State=DOWN; scontrol show job $(sbatch --parsable --wrap true) | grep -o 'NumNodes=[^ ]*'
  NumNodes=1
