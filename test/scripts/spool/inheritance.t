# A job has the limits and the priority of its submitter, and not those of whoever started the dispatcher.
$ base=$(nice); report="echo \$((\$(nice) - $base)) \$(ulimit -f)"; limited() (ulimit -f 2048; nice -n 3 "$@")
$ limited squeue -h; sbatch -Q -W -o out --wrap "bash -c '$report'"; cat out
  0 unlimited
$ limited sbatch -Q -W -o out --wrap "bash -c '$report'"; cat out; limited srun -Q bash -c "$report"
  3 2048
  3 2048
# Jobs that were waiting are not started by a dispatcher that has too little, but by the next.
$ sbatch -Q -H -a 1-3 -o out%a --wrap "bash -c '$report'"; sloop stop 2>/dev/null; limited scontrol release 4
$ (ulimit -f 2048; renice -n 3 $BASHPID >/dev/null; reason 4 HeldForLimits); settle; sort -u out[123]
  0 unlimited
# Unless the user says so.
$ sbatch -Q -H -o out --wrap "bash -c '$report'"; sloop stop 2>/dev/null
$ (ulimit -f 2048; scontrol release 7; reason 7 HeldForLimits; sloop resume; await 7 COMPLETED); cat out
  Jobs released: 1
  0 2048
# A job is not started under the `chrt` or `ionice` of whoever started the dispatcher.
$ for handicap in 'chrt -i 0' 'ionice -c 3'; do id=$(sbatch --parsable -H -o out --wrap 'chrt -p $$ | grep -c IDLE; ionice | grep -c idle; true'); sloop stop 2>/dev/null; $handicap bash -c "scontrol release $id; until squeue -h -o %r | grep -q HeldForLimits; do sleep 0.05; done"; await $id COMPLETED; paste -s out; done
  0	0
  0	0
