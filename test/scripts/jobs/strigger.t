# A trigger outlasts its dispatcher, runs once, and its program finds the queue.
$ printf '#!/bin/sh\ncd %s; echo "$@" >>ran; sbatch -Q -o /dev/null --wrap "touch next"\n' "$PWD" >prog; chmod +x prog
$ sbatch -QH --wrap true; strigger --set --jobid 1 --fini --program "$PWD/prog ended"; sloop stop >/dev/null 2>&1
$ scontrol release 1; eventually 'test -e next'; settle; sloop stop >/dev/null 2>&1; strigger --get; cat ran
  ended 1
# An idle node counts once it has been so for the offset.
$ : >ran; strigger --set --idle --offset 1 --program "$PWD/prog idle"; eventually 'grep idle ran'; settle; strigger --get
# A rehearsal waits for a trigger, and judges the job that it submits.
$ printf '#!/bin/sh\nsbatch -Q -o /dev/null --wrap false\n' >again; chmod +x again
$ printf '#!/bin/sh\nstrigger --set -j $SLURM_JOB_ID --fini --offset 1 -p $PWD/again\n' >job; sloop run job 2>&1 | tail -n 1
  sloop run: FAILED in ...: 1 completed, 1 failed
# One whose program fails, fails the run.
$ printf '#!/bin/sh\nexit 3\n' >again; sloop run job 2>&1 | grep First
  First cause, in the command: the trigger `.../again 1` failed: exit status 3.
# Its timeout ends a trigger's program too.
$ printf '#!/bin/sh\nexec sleep 600\n' >again; sed -i 's/--offset 1//' job; sloop run --timeout 2s job >/dev/null 2>&1
? 124
# A job nears its limit only once.
$ : >ran; printf '#!/bin/sh\necho "$1" >>%s/ran\n' "$PWD" >prog; id=$(sbatch --parsable -t 10 --wrap 'gate never'); await $id RUNNING
$ strigger --set -j $id --time -o -600 --flags=perm -p "$PWD/prog time"; strigger --set -j $id --fini -o 1 -p "$PWD/prog fini"; eventually 'grep time ran'
$ scontrol suspend $id; scontrol resume $id; scancel $id; eventually 'grep fini ran'; cat ran
  time
  fini
# A program that sets its own trigger again has to wait.
$ printf '#!/bin/sh\nstrigger --set --idle -p $0; echo >>%s/again.ran\n' "$PWD" >again; $PWD/again; eventually '[ $(wc -l <again.ran) -ge 2 ]'
$ strigger --get -N | wc -l; strigger --clear --user=$(id -un)
  1
