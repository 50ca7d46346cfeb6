# A cancellation through slurmrestd reaches no further than it was meant to.
$ rest_server
$ sbatch -Q -H -J a --wrap true
# An empty condition matches no job.
$ for field in account job_name partition qos reservation wckey; do rest DELETE slurm/jobs "{\"$field\": \"\", \"user_name\": \"$USER\"}"; done | uniq; squeue -h -o %i
  200 
  1
$ rest DELETE slurm/jobs '{"job_name": "a", "nodes": []}'; rest DELETE slurm/jobs '{"job_name": "a", "user_name": ""}' >/dev/null; squeue -h -o %i
  200 
  1
# The id of a user counts, and not the name beside it.
$ rest DELETE slurm/jobs "{\"user_id\": \"1\", \"user_name\": \"$USER\"}"; squeue -h -o %i
  200 
  1
# Parameters can be in the body, and conditions in the query.
$ sbatch -Q -o out --wrap 'trap "echo got" USR1; echo ready; gate go & wait; wait'; eventually 'grep ready out'
$ rest DELETE slurm/job/2 '{"signal": "USR1", "flags": ["batch_job"]}' .status; eventually 'grep got out'; squeue -h -j 2 -o %T
  200 []
  RUNNING
$ rest DELETE 'slurm/jobs?job_name=a'; await 1 CANCELLED; squeue -h -o %i
  200 
  2
# Only the steps.
$ sbatch -Q -o steps --wrap 'srun sh -c "echo ready; gate go"; echo outlived; gate go'; eventually 'grep ready steps'
$ rest DELETE 'slurm/job/3?flags=FULL_STEPS_ONLY' '' .status; eventually 'grep outlived steps'; squeue -h -j 3 -o %T
  200 []
  RUNNING
# Of several states, the last counts.
$ sbatch -Q -H --wrap true; sbatch -Q -H -J other --wrap true
$ rest DELETE slurm/jobs '{"job_name": "wrap", "job_state": ["PENDING", "RUNNING"]}' .status; for id in 2 3; do await $id CANCELLED; done; squeue -h -t PD,R -o %i | sort
  200 []
  4
  5
