# damage PATTERN spoils the lines of the journal that match.
$ damage() { cp $SLOOP_SPOOL/data/journal before; sloop stop 2>/dev/null; sed "/$1/s/wrap/warp/" before >$SLOOP_SPOOL/data/journal; }
$ export SLOOP_CPUS=2; run='echo $SLURM_JOB_ID.${SLURM_RESTART_COUNT:-0}$SLURM_ARRAY_TASK_ID >>ran; gate go$SLURM_JOB_ID; exit 3'
# Job 2 runs on the supervisor that job 1 had. The end of the one and the start of the other are lost.
$ sbatch -Q --wrap "$run"; sbatch -Q -d afterany:1 --wrap "$run"; touch go1; eventually 'grep -q 2 ran'
$ damage '"ID":1,.*"FAILED"\|"ID":2,.*"State":"RUNNING"'; sloop repair | grep '^[FEH]'
  Found again, as their supervisors know of them: 2
  Ended as NODE_FAIL, as their true end may be lost: 1
$ sloop resume; squeue -h -o '%i %T'; touch go2; await 2 FAILED; sacct -nXP -j 2 -o ExitCode; paste -s ran
  Jobs released: 0
  2 RUNNING
  3:0
  1.0	2.0
# The requeue of a job is lost, with the start of its second attempt.
$ rm ran; id=$(sbatch --parsable --wrap "$run"); eventually '[ -e ran ]'; scontrol requeue $id; eventually "grep -qF $id.1 ran"
$ damage '"Restarts":1\|"Completing":true'; sloop repair >/dev/null; sloop resume; squeue -h -O State,RestartCnt
  Jobs released: 0
  RUNNING...1...
$ touch go$id; await $id FAILED; wc -l <ran
  2
# An array's task is lost, and the record of the rest still has it waiting.
$ rm ran; id=$(sbatch --parsable -H -a 7-8%1 --wrap "$run"); scontrol release $id; eventually '[ -e ran ]'; cp $SLOOP_SPOOL/data/journal before
$ sloop stop 2>/dev/null; sed "/\"ID\":$id,.*\"ArrayID\"/,\${/\"Hold\"/!s/wrap/warp/}" before >$SLOOP_SPOOL/data/journal; sloop repair >/dev/null
$ squeue -h -r -S t -o '%K %T' | sort; touch go$id go$((id + 1)); scontrol release ${id}_8; settle; sed 's/.*0//' ran
  7 RUNNING
  8 PENDING
  7
  8
