# offer WORD... prints the kind of value that the shell is to add, and the words that sloop offers.
$ offer() { sloop complete "$@" | cut -f1 | paste -sd' '; }
$ printf '[[nodes]]\nnames = "n[1-2]"\ncpus = 4\nmemory = "8G"\n[[partitions]]\nname = "short"\nnodes = "n[1-2]"\ndefault = true\n' >"$SLOOP_CONF"

# Options, and the values that the shell knows best.
$ offer sbatch --mem-per; offer sloop chec; offer sloop sbatch --open-mode=
  words --mem-per-cpu= --mem-per-gpu=
  words check
  words --open-mode=append --open-mode=truncate
$ offer sbatch -HD ''; offer sbatch -c4 ''; offer srun -n 2 ''; offer srun ls -
  directories
  files
  programs
  files

# The cluster's names come from its file: completing starts no dispatcher, which might start jobs.
$ offer sbatch -p ''; offer sinfo --nodes=n1,; offer scancel ''; test -e "$SLOOP_SPOOL/socket" || echo no dispatcher
  words short
  words --nodes=n1,n1 --nodes=n1,n2
  words
  no dispatcher

# Jobs, states, fields, subcommands and keys.
$ sbatch -Q -H -J first --wrap true; sbatch -Q -H -a 1-9 --wrap true
$ offer scancel ''; offer scontrol hold ''; offer sbatch -d afterok:1:2; offer squeue -n f
  words 1 2
  words 1 2
  words afterok:1:2
  words first
$ offer squeue -t pend; offer sacct -o JobID,MaxRSSN; offer scontrol show part; offer scontrol update JobId=1 Partition=
  words PENDING
  words JobID,MaxRSSNode
  words partitions
  words Partition=short
