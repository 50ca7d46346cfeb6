# try OPTION... submits a job to the idle cluster, and prints what became of it: the refusal, or its
# record and its variables. With STEP set, the job runs srun with those options. With COPIES set, so
# many are submitted, each while those before it still run.
cat >job <<'END'
#!/bin/bash
exec >"said.$SLURM_JOB_ID" 2>&1
for name in NTASKS CPUS_PER_TASK TRES_PER_TASK TASKS_PER_NODE JOB_CPUS_PER_NODE CPUS_ON_NODE MEM_PER_CPU MEM_PER_NODE MEM_PER_GPU GPUS_ON_NODE; do
  name=SLURM_$name
  [ -z "${!name}" ] || printf '%s ' "$name=${!name}"
done
echo
[ -z "${STEP+set}" ] || timeout 10 srun --immediate $STEP printenv SLURM_CPUS_ON_NODE SLURMD_NODENAME 2>&1 | sort | uniq -c
: >"ready.$SLURM_JOB_ID"; echo >up
read -r <down
END
mkfifo passed up down; exec 7<>passed 8<>up 9<>down
shown='JobState|Reason|Requeue|TimeLimit|Partition|NodeList|NumNodes|NumCPUs|NumTasks|CPUs/Task|ReqTRES|AllocTRES|MinCPUsNode|MinMemory[A-Za-z]+|OverSubscribe|Exclusive'
# Slurm schedules once a second, and whenever an epilog has ended.
hurry() { [ -n "$SLOOP_CONF" ] || salloc -Q -p spare --mem=1 true; }
try() {
  local id word record copy running='' waiting=''
  for ((copy = 0; copy < ${COPIES:-1}; copy++)); do
    id=$(sbatch --parsable -o /dev/null "$@" job) || break
    hurry
    # A read that times out may lose its line, so that only cuts the wait short.
    until read -rt 0.1 -u 8; [ -e "ready.$id" ] && running+=$'\n' && record=$(scontrol -o show job "$id"); do
      record=$(scontrol -o show job "$id")
      # Slurm may give this reason ahead of its first pass. Once a later job has run, that is over.
      if [[ $record = *Reason=PartitionConfig* ]]; then
        sbatch -Q -o /dev/null -p spare --mem=1 --wrap 'echo >passed'; hurry; read -r -u 7
        record=$(scontrol -o show job "$id")
      fi
      [[ $record =~ JobState=(RUNNING|PENDING\ Reason=None) ]] || { waiting=$id; break; }
    done
    for word in $record; do [[ $word =~ ^($shown)= ]] && printf '%s ' "$word"; done
    echo
    [ -z "$waiting" ] || { scancel "$id"; break; }
    record=$(<"said.$id")
    echo "${record//job $id/job N}"
  done 2>&1
  printf %s "$running" >&9
  [ -z "$running$waiting" ] || until read -rt 0.02 -u 8; [ -z "$(squeue -h -o %i)" ]; do :; done
}
