# What slurmrestd does otherwise than Slurm's.
$ rest_server
# It starts the dispatcher, and its jobs run on the open cluster.
$ sloop stop >/dev/null 2>&1; rest POST slurm/job/submit '{"job": {"script": "#!/bin/sh\nsrun echo ran", "environment": ["PATH=/bin"], "partition": "any",
>   "current_working_directory": "'$PWD'"}}' .job_id; await 1 COMPLETED; tail -n 1 slurm-1.out
  200 1
  ran
# What is not served says so.
$ why() { rest "$1" "$2" "${3-}" '.errors[].description' | tail -n 1; }
$ why POST slurm/new/node; why GET slurmdb/wckeys; why POST slurm/job/submit '{"job": {"rlimits": {"cpu": 5}}}'; why POST slurm/job/1 '{"script": "x"}'
  "sloop does not serve the creation and deletion of nodes: edit [[nodes]] in cluster.toml"
  "sloop does not serve workload keys or cloud instances"
  "sloop does not serve the field #/job/rlimits"
  "sloop does not serve the field #/script"
$ why POST slurm/job/submit '{"job": {"tasks": {"a": 1}}}'; why POST slurm/job/submit '{"job": 5}'
  "#/job/tasks cannot be {\"a\":1}"
  "#/job cannot be 5"
# No mistake widens a cancellation or a deletion.
$ sbatch -Q -H --wrap true; why DELETE slurm/jobs "{\"user_name\": \"$USER\", \"name\": \"other\"}"; why DELETE 'slurm/job/2?signal=BAD' | cut -c1-30; squeue -h -o %i
  "sloop does not serve the field #/name"
  "...
  2
$ sacctmgr -i add account a,b >/dev/null; sacctmgr -i add user bin account=a >/dev/null; sacctmgr -i add user bin account=b >/dev/null
$ sacctmgr -i add user bin account=b partition=main >/dev/null
$ why DELETE slurmdb/associations; why DELETE 'slurmdb/associations?user=bin&acount=b'; why DELETE 'slurmdb/associations?account=b'; why DELETE slurmdb/account/a,b
  "Rejecting request. Give a condition: sloop does not delete every association"
  "sloop does not serve the field #/acount"
  "sloop does not serve the deletion of an account's own association: delete the account, or name a user"
  "Rejecting request. Not a name: \"a,b\""
$ rest POST slurmdb/associations '{"associations": [{"account": "b", "user": "bin", "shares_raw": 7}]}'; sacctmgr -nP show association user=bin format=account,partition,share | sort
  200 
  a||1
  b|main|1
  b||7
$ why DELETE 'slurmdb/associations?user=bin' '{"user": "daemon"}'; rest DELETE 'slurmdb/associations?user=bin' '{"account": "none"}'
  "Rejecting request. A parameter is in both the query and the body"
  304 
# Each document can be sent back as it is.
$ for path in slurm/partitions slurmdb/accounts slurmdb/users slurmdb/associations slurmdb/qos; do rest POST $path "$(rest GET $path '' . | cut -c5-)" .warnings; done
  200 []
  200 []
  200 []
  200 []
  200 []
# A moment in the hour that the clocks repeat is kept.
$ TZ=America/New_York slurmrestd unix:east 2>/dev/null & east=$!; eventually '[ -S east ]'
$ for moment in 2140666200 2140669800; do
>   curl -s --unix-socket east http://localhost/slurm/v0.0.45/job/2 -d "{\"begin_time\": $moment}" >/dev/null; rest GET slurm/job/2 '' '.jobs[].eligible_time.number'
> done; kill $east; wait $east
  200 2140666200
  200 2140669800
# A wrong command line.
$ slurmrestd; slurmrestd -d v0.0.40 localhost:0; slurmrestd $REST
! slurmrestd: error: give an address to listen at, such as localhost:6820 or unix:PATH
! slurmrestd: error: there is no plugin data_parser/v0.0.40: choose from v0.0.42, v0.0.43, v0.0.44, v0.0.45
! slurmrestd: error: listen tcp 127.0.0.1:...: bind: address already in use
? 1
