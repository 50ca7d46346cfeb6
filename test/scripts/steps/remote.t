# ssh to a node of the job is a step, with a login's directory and few variables.
$ job() { MINE=1 sbatch -Q -W -N 2 -o out --wrap "set -- \$(scontrol show hostnames); $1"; grep -v '^sloop:' out; }
$ job 'ssh -o StrictHostKeyChecking=no $USER@$2 -q "hostname; [ \$PWD = \$HOME ] && echo home \${MINE-} \${SLURM_NTASKS-}; exit 3"; echo $?; echo in | ssh $1 cat'
  <host>-2
  home
  3
  in
$ sacct -nP -j 1 -o jobname,nodelist,exitcode | grep ssh
  ssh|<host>-2|3:0
  ssh|<host>|0:0

# What it leaves in the background lives as long as the job, and no longer.
$ job 'ssh $2 "sleep 600 >/dev/null 2>&1 & echo \$!" >pid; kill -0 $(cat pid) && echo alive'; kill -0 $(cat pid) 2>/dev/null
  alive
? 1

# Any other host, or user, and any tunnel, is the real program's.
$ mkdir real; for name in ssh scp pdsh; do printf '#!/bin/sh\necho real %s "$@" | sed "s/-F [^ ]* //"\n' $name >real/$name; done; chmod +x real/*
$ PATH=$PWD/real:$PATH job 'ssh far.invalid ls; ssh -l someone $2 ls; ssh -N -L 1:a:2 $2; scp a far.invalid:b; pdsh -w $1,far.invalid ls'
  real ssh far.invalid ls
  real ssh -l someone <host>-2 ls
  real ssh -N -L 1:a:2 <host>-2
  real scp a far.invalid:b
  real pdsh -w <host>,far.invalid ls

# pdsh labels each line, and with -S has the worst status.
$ job 'pdsh -S -f 1 -w $SLURM_JOB_NODELIST "echo %h; exit %n"; echo $?; pdsh -N -x $1 echo one'
  <host>: <host>
  <host>-2: <host>-2
  pdsh: <host>-2: ssh exited with exit code 1
  1
  one

# A file that all nodes share is at its target already.
$ echo text >'a b'; job 'scp "a b" $2:$PWD/ && scp "$2:$PWD/a ?" copy && cat "a b" copy; scp $2:absent . 2>/dev/null; echo $?'
  text
  text
  1

# sgather names each copy after its node, and removes nothing unless all went well.
$ job 'sgather copy absent/got 2>/dev/null || ls copy; sgather -k copy kept; sgather copy got; ls copy* kept* got* 2>/dev/null; sgather -f copy x; echo $?'
  copy
  got.<host>
  got.<host>-2
  kept.<host>
  kept.<host>-2
  0
