# Without -t, a job that names several partitions gets the limit of the one in which it starts.
$ limit() { local id; id=$(sbatch --parsable "$@" --wrap true) && await $id COMPLETED && squeue -h -t all -j $id -o '%P %l'; }
$ limit -p debug,batch; limit -p batch,gpu; limit -p debug,gpu
  debug 30:00
  batch 1:00:00
  debug 30:00
$ limit -p batch,debug
! sbatch: error: Batch job submission failed: Requested partition configuration not available now
? 1
