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
# Its timeout ends a trigger's program too.
$ printf '#!/bin/sh\nexec sleep 600\n' >again; sed -i 's/--offset 1//' job; sloop run --timeout 2s job >/dev/null 2>&1
? 124
