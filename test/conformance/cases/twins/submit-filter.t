# The messages and the refusals of a job_submit plug-in, and of a submit filter with the same rules.
$ cat >job_submit.lua <<'END'
> function slurm_job_submit(j, partitions, uid)
>   slurm.log_user("one"); slurm.log_user("two")
>   if j.name == "no" then return slurm.ERROR end
>   if j.name == "account" then return slurm.ESLURM_INVALID_ACCOUNT end
>   if j.name == "lost" then j.partition = "nope" end
>   if j.name == "moved" then j.partition = "gpu"; j.time_limit = 7; j.tres_per_node = "gres/gpu:1"; j.qos = "high"; j.min_mem_per_node = 700 end
>   return slurm.SUCCESS
> end
> function slurm_job_modify() return slurm.SUCCESS end
> END
$ cat >filter <<'END'
> #!/bin/sh
> printf 'one\ntwo\n' >&2
> case $JOB_NAME in
> no) exit 1 ;;
> account) echo 'error=Invalid account or account/partition combination specified'; exit 1 ;;
> lost) echo partition=nope ;;
> moved) printf '%s\n' partition=gpu time=7 gres=gpu:1 qos=high mem=700 ;;
> esac
> END
$ if [ -n "$SLOOP_CONF" ]; then chmod +x filter; printf '[site]\nsubmit_filter = "%s"\n' "$PWD/filter" >>"$SLOOP_CONF"; else
> admin cp job_submit.lua /etc/slurm; admin sed -i '1a JobSubmitPlugins=lua' /etc/slurm/slurm.conf; admin scontrol reconfigure
> eventually 'scontrol show config | grep "JobSubmitPlugins.*lua"'; fi
$ sbatch -J no --wrap true
! sbatch: error: one
! sbatch: error: two
! sbatch: error: Batch job submission failed: Unspecified error
? 1
$ sbatch -J account --wrap true
! sbatch: error: one
! sbatch: error: two
! sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified
? 1
$ sbatch -J lost --wrap true
! sbatch: error: one
! sbatch: error: two
! sbatch: error: invalid partition specified: nope
! sbatch: error: Batch job submission failed: Invalid partition name specified
? 1
$ sbatch -J moved --wrap 'echo $SLURM_JOB_PARTITION $SLURM_GPUS_ON_NODE $SLURM_MEM_PER_NODE'; settle; cat slurm-1.out; sacct -nXP -o qos,timelimit
  Submitted batch job 1
  gpu 1 700
  high|00:07:00
! sbatch: one
! sbatch: two
$ sbatch -Q --wrap true
$ sbatch -J no --test-only --wrap true
! sbatch: error: one
! sbatch: error: two
! allocation failure: Unspecified error
? 1
$ sbatch -J yes : -J no --wrap true
! sbatch: error: 0: one
! sbatch: error: 0: two
! sbatch: error: 1: one
! sbatch: error: 1: two
! sbatch: error: Batch job submission failed: Unspecified error
? 1
$ srun -J no true
! srun: error: one
! srun: error: two
! srun: error: Unable to allocate resources: Unspecified error
? 1
$ salloc -J no true
! salloc: error: one
! salloc: error: two
! salloc: error: Job submit/allocate failed: Unspecified error
? 1
$ srun true 2>&1 | grep -v 'job [0-9]'
  srun: one
  srun: two
$ srun -Q -J moved --mem=1500 --gres=gpu:2 printenv SLURM_MEM_PER_NODE SLURM_GPUS_ON_NODE 2>/dev/null
  700
  1
