# The nodes share their files, so one copy serves them all, and needs no -f.
$ echo payload >data; salloc -Q -N 3 sh -c 'sbcast data copy && srun cat copy'
  payload
  payload
  payload

# A destination that is the source is refused.
$ salloc -Q sbcast -f data "$PWD/data"; cat data
  payload
! sbcast: error: REQUEST_FILE_BCAST(...): the destination is the source itself, as all nodes share this machine's files
