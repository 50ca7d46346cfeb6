$ show() { srun "$@" bash -c 'env | grep _BIND | sort | sed s/^SLURM_// | paste -sd" "'; }
# A binding has a unit and a method, and its list is checked and written out.
$ for b in q v none,cores mask_cpu:0x1,f*2,threads 'v;mapcpu=0*2,1' map_cpu:0,none rank,cores; do show --cpu-bind="$b"; done
  
  CPU_BIND=verbose CPU_BIND_LIST= CPU_BIND_TYPE= CPU_BIND_VERBOSE=verbose
  CPU_BIND=quiet,cores,none CPU_BIND_LIST= CPU_BIND_TYPE=cores,none CPU_BIND_VERBOSE=quiet
  CPU_BIND=verbose,map_cpu:0,0,1 CPU_BIND_LIST=0,0,1 CPU_BIND_TYPE=map_cpu: CPU_BIND_VERBOSE=verbose
  CPU_BIND=quiet,none CPU_BIND_LIST= CPU_BIND_TYPE=none CPU_BIND_VERBOSE=quiet
  CPU_BIND=quiet,cores CPU_BIND_LIST= CPU_BIND_TYPE=cores CPU_BIND_VERBOSE=quiet
! srun: error: unrecognized --cpu-bind argument "f*2"
! srun: fatal: Failed to parse --cpu-bind= values.
! srun: Ignoring --cpu-bind=rank. Rank binding is obsolete.
$ for b in mask_cpu:zz map_cpu:0x1 'map_cpu:1*0' 'map_cpu:1*x' cores, ''; do show --cpu-bind="$b"; done
! srun: error: Failed to validate number: zz, the offending character is z
! srun: fatal: Failed to parse --cpu-bind= values.
! srun: error: Failed to validate number: 0x1, the offending character is x
! srun: fatal: Failed to parse --cpu-bind= values.
! srun: error: Invalid map_cpu multiplier: 0
! srun: error: Failed to expand list: '1*0'
! srun: fatal: Failed to parse --cpu-bind= values.
! srun: error: Failed to validate number: *x, the offending character is x
! srun: fatal: Failed to parse --cpu-bind= values.
! srun: error: unrecognized --cpu-bind argument "cores,"
! srun: fatal: Failed to parse --cpu-bind= values.
! srun: error: unrecognized --cpu-bind argument ""
! srun: fatal: Failed to parse --cpu-bind= values.
? 1
$ for b in local,prefer q,no v,mask_mem:0x3*2 rank,v map_mem:0x1; do show --mem-bind="$b"; done
  MEM_BIND=quiet,prefer,local MEM_BIND_LIST= MEM_BIND_PREFER=prefer MEM_BIND_TYPE=local MEM_BIND_VERBOSE=quiet
  MEM_BIND=quiet,none MEM_BIND_LIST= MEM_BIND_TYPE=none MEM_BIND_VERBOSE=quiet
  MEM_BIND=verbose,mask_mem:3,3 MEM_BIND_LIST=3,3 MEM_BIND_TYPE=mask_mem: MEM_BIND_VERBOSE=verbose
  MEM_BIND=verbose,rank MEM_BIND_LIST= MEM_BIND_TYPE=rank MEM_BIND_VERBOSE=verbose
! srun: error: Failed to validate number: 0x1, the offending character is x
? 255
# Other options imply a unit.
$ for o in '-B 1' '-B 1:1' '-B 1:1:1' --ntasks-per-core=2 '--cpu-bind=none --ntasks-per-socket=1'; do srun $o printenv SLURM_CPU_BIND; done
  quiet,sockets
  quiet,cores
  quiet,threads
  quiet,threads
  quiet,sockets,none
# Of a hint and a binding, the one that is typed counts.
$ SLURM_CPU_BIND=cores srun --hint=nomultithread printenv SLURM_CPU_BIND SLURM_THREADS_PER_CORE
  quiet,threads
  1
$ srun --hint=nomultithread --cpu-bind=cores sh -c 'echo "$SLURM_CPU_BIND [$SLURM_THREADS_PER_CORE]"'
  quiet,cores []
$ nice -n 5 srun printenv SLURM_PRIO_PROCESS | xargs expr -$(nice) +
  5
# Threads for each core are only the default.
$ srun --cpu-bind=none --threads-per-core=1 printenv SLURM_CPU_BIND
  quiet,none
