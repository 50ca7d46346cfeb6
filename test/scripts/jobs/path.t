# A login shell keeps the submitter's PATH, behind what the user's own profile puts first.
$ mkdir tools; printf '#!/bin/sh\necho mine\n' >tools/tool; chmod +x tools/tool
$ echo 'PATH=$HOME/first:/usr/bin:/bin' >~/.profile
$ for shell in bash sh; do
>   printf '#!/bin/%s -l\ntool; echo ${PATH%%%%:*} | sed "s|$HOME||"; srun echo step\n' $shell | PATH=$PWD/tools:$PATH sbatch -Q -W -o out; tail -n 3 out
> done
  mine
  /first
  step
  mine
  /first
  step

# A wrapper that is ahead of sbatch stays ahead, in scripts, steps and salloc.
$ mkdir wrap; printf '#!/bin/sh\necho wrapped\n' >wrap/squeue; chmod +x wrap/squeue
$ (PATH=$PWD/wrap:$PATH; sbatch -Q -W -o out --wrap 'squeue; srun sh -c squeue'; cat out; salloc -Q squeue)
  wrapped
  wrapped
  wrapped

# Another Slurm does not.
$ for name in sbatch scontrol sinfo sacctmgr; do cp wrap/squeue wrap/$name; done; own=$(command -v sbatch)
$ PATH=$PWD/wrap:$PATH $own -Q -W -o out --wrap 'squeue -h -o %j'; cat out
  wrap

# As in Slurm, module is no program, and without a PATH nothing is found.
$ sbatch -Q -W -N 2 -o out --wrap 'srun -N 1 module list; srun -N 1 -r 1 --export=NONE hostname'; grep execve out
  [...] error: execve(): module: No such file or directory
  [...] error: execve(): hostname: No such file or directory
