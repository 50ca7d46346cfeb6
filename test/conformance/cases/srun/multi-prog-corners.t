# A backslash joins lines, and by itself is an empty word.
$ cat >joined <<'END'
> 0 printf '[%s]\n' a \
>  b\
> c
> END
$ srun --multi-prog joined
  [a]
  []
  [bc]
$ printf '0 \\\n echo a\nx y\n' >late; srun --multi-prog late
! srun: error: Invalid task range specification (x)
! srun: error: Line 3 of configuration file late invalid
? 1
# A percent sign takes the next character with it.
$ echo '0 echo a%Yb %%t "%t" \%t' >percent; srun --multi-prog percent
  ab t "0" %t
# A line for all the other ranks counts no tasks.
$ echo '* echo %t' >rest; srun -N 2 --multi-prog rest
  0
! srun: warning: can't run 1 processes on 2 nodes, setting nnodes to 1
$ srun --multi-prog .
! srun: error: Error reading multi_prog config file .
? 1
