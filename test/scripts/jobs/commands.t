# A job finds the commands of its own spool, whatever it exports and whatever its profile does to PATH.
$ for shell in /bin/sh '/bin/sh -l' '/bin/bash -l'; do for export in ALL NONE NIL; do
>   printf '#!%s\nsqueue -h -j $SLURM_JOB_ID -o %%T\n' "$shell" | sbatch -Q -W -o out --export=$export; tail -n 1 out
> done; done | uniq -c
        9 RUNNING

# The user's own BASH_ENV is still read, and ours leaves no trace under -x.
$ echo 'FROM=mine' >env.sh; printf '#!/bin/bash -x\necho $FROM\n' | BASH_ENV=$PWD/env.sh sbatch -Q -W -o out; cat out
  ...FROM=mine
  + echo mine
  mine

# Under -v it shows one line, and under -a it exports nothing.
$ printf '#!/bin/bash -av\nenv | grep -c -e ^BASH_FUNC_m -e ^sloop_\n' | sbatch -Q -W -o out; cat out
  { sloop_flags=$-; set +av; } 2>/dev/null
  #!/bin/bash -av
  env | grep -c -e ^BASH_FUNC_m -e ^sloop_
  0

# On a pretend node, hostname prints the node's name.
$ srun -Q -N 2 hostname | sort >names; scontrol show hostnames "$(sacct -nXP -j 12 -o NodeList)" | sort | cmp - names
