# Reading, changing and ending jobs through slurmrestd.
$ rest_server
$ sbatch -Q -p gpu -w gpu1 -n3 --gres=gpu:2 --wrap 'gate go'; sbatch -Q -H --wrap true; sbatch -Q -H -a 1-3 --wrap true; await 1 RUNNING
$ rest GET slurm/jobs '' '[.jobs[].job_id] | sort'; rest GET slurm/job/2 '' '.jobs[].job_state'; rest GET slurm/jobs/state '' '[.jobs[] | select(.job_id == "1")]'
  200 [1,2,3]
  200 ["PENDING"]
  200 [{"job_id":"1","state":["RUNNING"]}]
$ for id in 999 0 x; do rest GET slurm/job/$id '' .jobs; done
  404 [2017,"Invalid job id specified"]
  []
  422 [9000,"Query empty or not RFC7320 compliant"]
  null
  422 [9000,"Query empty or not RFC7320 compliant"]
  null
$ for id in 1 2 999; do rest GET slurm/resources/$id '' .nodes; done
  200 [{"channel":{"infinite":false,"number":0,"set":false},"core_bitmap":"0x07","cores_per_socket":8,"gres":[{"count":2,"index":"0-1","name":"gpu","type":"a100"}],"mem_alloc":1500,"node":"gpu1","sockets_per_node":1}]
  422 [2085,"Job is not running"]
  []
  404 [2017,"Invalid job id specified"]
  []
$ rest POST slurm/job/2 '{"comment": "new", "name": "renamed", "time_limit": 5, "partition": "debug", "tasks": 2}' .results; squeue -h -j 2 -o '%k %j %l %P %C'
  200 null
  new renamed 5:00 debug 2
$ rest POST slurm/job/999 '{"comment": "x"}'; rest POST slurm/job/2 '{"partition": "no"}'; rest POST slurm/job/2 '{}'
  404 [2017,"Invalid job id specified"]
  422 [2000,"Invalid partition name specified"]
  200 
$ for id in 2 999; do rest GET slurm/job/$id/requeue; done
  422 [2024,"Job is pending execution"]
  404 [2017,"Invalid job id specified"]
$ rest POST slurm/job/2 '{"hold": false}'; await 2 COMPLETED
  200 
$ rest GET 'slurm/job/1/requeue?Hold=true' '' .status; reason 1 'job requeued in held state'; await 1 PENDING
  200 []
$ rest POST slurm/jobs/requeue '{"jobs": ["1", "999"]}'
  422 [2024,"Job is pending execution"]
  [2017,"Invalid job id specified"]
$ for id in 1 1 999 0; do rest DELETE slurm/job/$id '' .status; done
  200 []
  200 [{"error":{"code":2021,"message":"Job/step already completing or completed","string":"Job/step already completing or completed"},"federation":{"sibling":""},"job_id":{"infinite":false,"number":1,"set":true},"step_id":"1"}]
  200 [{"error":{"code":2017,"message":"Invalid job id specified","string":"Invalid job id specified"},"federation":{"sibling":""},"job_id":{"infinite":false,"number":0,"set":false},"step_id":"999"}]
  422 [9000,"Query empty or not RFC7320 compliant"]
  null
$ rest DELETE slurm/jobs '{}'; rest DELETE slurm/jobs '{"jobs": ["3_1", "999"]}' '[.status[].step_id]'; squeue -h -o %i
  422 [2173,"Invalid signal jobs request, at least one job id or filter is required."]
  200 ["999"]
  3_[2-3]
$ rest DELETE slurm/jobs "{\"user_name\": \"$USER\", \"job_state\": [\"PENDING\"]}" .status; settle
  200 []
$ rest GET slurmdb/job/2 '' '.jobs[] | [.name, .state.current, (.steps | length)]'; rest GET slurmdb/job/999 '' '.jobs, .warnings[].description'
  200 ["renamed",["COMPLETED"],1]
  200 []
  "slurmdb_jobs_get() found nothing"
$ rest GET 'slurmdb/jobs?job_name=renamed&skip_steps=true' '' '.jobs[] | [.job_id, .steps]'; rest GET 'slurmdb/jobs?users=root' '' .jobs; rest GET slurmdb/job/x
  200 [2,[]]
  200 []
  422 [9000,"Query empty or not RFC7320 compliant"]
