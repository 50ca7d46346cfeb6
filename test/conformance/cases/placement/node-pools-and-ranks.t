# -w with more nodes than -N allows is a pool to choose from. With -m arbitrary it names each task's node.
$ where() { local id; id=$(sbatch --parsable -o got "$@" --wrap 'echo "$SLURM_JOB_PARTITION $SLURM_JOB_NODELIST cpus=$SLURM_JOB_CPUS_PER_NODE tasks=$SLURM_TASKS_PER_NODE"') && await $id COMPLETED && cat got && scontrol show job $id | grep -o 'AllocTRES=.*'; }
$ where -N1 -w node2,node1
  batch node1 cpus=1 tasks=1
  AllocTRES=cpu=1,mem=500M,node=1,billing=1
$ where -N1 -w node1,node2 -x node1
  batch node2 cpus=1 tasks=1
  AllocTRES=cpu=1,mem=500M,node=1,billing=1
$ where -N1 -w gpu1,node1
  batch node1 cpus=1 tasks=1
  AllocTRES=cpu=1,mem=500M,node=1,billing=1
$ where -p gpu -N1 -w gpu1,gpu2 -G v100:1
  gpu gpu2 cpus=1 tasks=1
  AllocTRES=cpu=1,mem=500M,node=1,billing=1,gres/gpu=1
$ where -m arbitrary -w node2,node1,node2 -c2
  batch node[1-2] cpus=2,4 tasks=1,2
  AllocTRES=cpu=6,mem=3000M,node=2,billing=6
$ where -m arbitrary -w node2,node1,node2 -n2
! sbatch: error: Batch job submission failed: Task count specification invalid
? 1
