# Nodes are planned a day ahead. A job that is due later has a start time and no nodes.
$ sbatch -Q -p gpu -N2 --exclusive -t 3-0 --wrap 'gate go'; await 1 RUNNING
$ sbatch -Q -p gpu -t 60 --exclusive -N2 --wrap true; sbatch -Q -p gpu -t 60 --wrap true
$ for id in 2 3; do eventually "[ \"\$(squeue -h -j $id -o %S)\" = \"\$(squeue -h -j 1 -o %e)\" ]"; done; squeue -h -t pd -S i -o '%i %Y'
  2 (null)
  3 (null)

# A job that waits for a licence has neither.
$ sbatch -Q -L matlab:2 --wrap 'gate go'; await 4 RUNNING; sbatch -Q -L matlab --wrap true; reason 5 Licenses; squeue -h -j 5 -o '%S %Y'
  N/A (null)

# --test-only answers for the first partition that could hold the job, and looks only at the nodes that it names.
$ sbatch --test-only -p gpu,batch -t 10 --wrap true
! sbatch: Job 6 to start at YYYY-MM-DDThh:mm:ss a using 1 processors on nodes gpu1 in partition gpu
$ sbatch --test-only -p debug,batch -t 10 -n2 --ntasks-per-node=1 --wrap true
! sbatch: Job 7 to start at YYYY-MM-DDThh:mm:ss a using 2 processors on nodes node[1-2] in partition batch
$ sbatch --test-only -N2 -w node1 --wrap true
! allocation failure: Requested node configuration is not available
? 1

# The nodes shown for a range, while the job is not free to start.
$ for options in -H '-b now+1hour' '-d afterok:1'; do squeue -h -j $(sbatch --parsable -N1-2 $options --wrap true) -o %D; done
  1
  2
  2
