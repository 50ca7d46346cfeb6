# A job waits for the other end of a named pipe.
$ mkfifo in out; sbatch -Q -i in -o out --wrap 'tr a-z A-Z'; await 1 RUNNING
$ echo text >in & cat out
  TEXT

# One that waits so can be cancelled.
$ settle; sbatch -Q -o out --wrap 'touch ran'; await 2 RUNNING; scancel 2; settle; sacct -nXP -j 2 -o State | cut -d' ' -f1; ls
  CANCELLED
  in
  out
