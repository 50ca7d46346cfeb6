# A reader that leaves ends the step.
$ srun yes 2>/dev/null | head -1; echo ${PIPESTATUS[0]}
  y
  137
$ srun cat /dev/zero 2>/dev/null | head -c 3000000 | wc -c
  3000000

# Bulk data is the same through a pipe, into a file, and at the end of one.
$ head -c 5000000 /dev/urandom >data
$ srun cat data | cmp - data; srun cat data >copy; srun cat data >>copy; cat data data | cmp - copy
$ srun cat <data | cmp - data

# A reader that stalls holds the task up, and srun still obeys a signal.
$ mkfifo stalled; exec 7<>stalled
$ srun sh -c 'echo $$ >pid; exec yes' >stalled 2>/dev/null 7>&- & eventually '[ -s pid ]'
$ kill $!; eventually "! kill -0 $(cat pid)"; exec 7>&-; wait $!
? 137

# The lines of sruns that share a pipe stay whole.
$ salloc -Q -n 2 bash -c 'for c in a b; do srun --exact -n 1 sh -c "yes $c$c$c$c$c$c | head -50000" & done; wait' | sort | uniq -c
    50000 aaaaaa
    50000 bbbbbb

# Output whose path cannot be created is kept in the working directory.
$ srun -o /proc/logs/run.out echo kept; cat slurm-*-run.out
  kept
! srun: cannot create /proc/logs/run.out (No such file or directory), so the output goes to slurm-...-run.out
# Output that cannot be written fails srun, though its task succeeded.
$ srun -Q echo result >/dev/full
! srun: error: write /dev/stdout: no space left on device
? 1
