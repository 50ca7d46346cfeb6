# A program that handles SIGTSTP hears of its suspension, and of its resumption.
$ cat >listen.py <<'EOF'
> import os, signal, time
> for number in signal.SIGTSTP, signal.SIGCONT:
>     signal.signal(number, lambda number, frame: print(signal.Signals(number).name, flush=True))
> print("up", flush=True)
> while not os.path.exists("go"):
>     time.sleep(0.05)
> EOF
$ sbatch -Q -o out --wrap 'exec python3 listen.py'; eventually 'grep up out'
$ admin scontrol suspend 1; eventually 'grep TSTP out'; admin scontrol resume 1; eventually 'grep CONT out'; touch go; settle; cat out
  up
  SIGTSTP
  SIGCONT

# A suspended job is killed without being woken. Its log tells of a requeue, and not of a cancellation.
$ for n in 2 3; do sbatch -Q -w node1 --wrap 'echo $$ >pid.$SLURM_JOB_ID; exec sleep 600'; eventually "test -s pid.$n"; done
$ admin scontrol suspend 2,3; for n in 2 3; do eventually "grep -q stopped /proc/$(cat pid.$n)/status || grep -q 'frozen 1' /sys/fs/cgroup\$(sed -n 's/^0:://p' /proc/$(cat pid.$n)/cgroup)/cgroup.events"; done
$ scancel 2; scontrol requeuehold 3; await 2 CANCELLED; await 3 PENDING; tail slurm-[23].out
  ==> slurm-2.out <==
  
  ==> slurm-3.out <==
  [YYYY-MM-DDThh:mm:ss.fff] error: *** JOB 3 ON node1 CANCELLED AT YYYY-MM-DDThh:mm:ss DUE TO JOB REQUEUE ***

# SIGTSTP stops a script that has no handler for it, until SIGCONT.
$ sbatch -Q --wrap 'echo $$ >pid; gate end'; eventually 'test -s pid'
$ for reach in -b -f; do scancel $reach -s TSTP 4; eventually "grep stopped /proc/$(cat pid)/status"; scancel $reach -s CONT 4; eventually "! grep stopped /proc/$(cat pid)/status"; done
$ touch end; await 4 COMPLETED
