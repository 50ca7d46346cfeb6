# Submitting through slurmrestd.
$ rest_server
$ job() { echo '{"job": {"script": "#!/bin/sh\ntrue", "environment": ["A=b"], "current_working_directory": "'$PWD'"'"${1:+, $1}"'}}'; }
# The job has only the environment that is given. Its script's directives are not read.
$ rest POST slurm/job/submit '{"job": {"script": "#!/bin/sh\n#SBATCH -n 3\necho \"$A|$HOME|$SLURM_NTASKS|$*\"", "environment": ["A=b c", "SBATCH_PARTITION=no"],
>   "argv": ["name", "one", "two"], "standard_output": "out", "name": "first", "current_working_directory": "'$PWD'"}}' 'del(.meta)'
  200 {"errors":[],"job_id":1,"job_submit_user_msg":"","step_id":"batch","warnings":[]}
$ await 1 COMPLETED; cat out
  b c|||one two
$ rest POST slurm/job/submit "$(job '"hold": true, "name": "many", "account": "chem", "qos": "high", "partition": "gpu", "tasks": 4, "cpus_per_task": 2,
>   "minimum_nodes": 2, "maximum_nodes": 2, "time_limit": {"set": true, "number": 7}, "memory_per_node": 300, "tres_per_node": "gres/gpu:1", "constraints": "amd",
>   "comment": "a b", "licenses": "matlab:1", "nice": 5, "requeue": false, "begin_time": 4000000000, "mail_type": ["END", "TIME=50%"], "dependency": "afterany:1",
>   "excluded_nodes": ["node1"], "standard_error": "/dev/null", "bogus": 1')" '.job_id, (.warnings[] | select(.description | test("unknown")) | .source)'
  200 2
  "#/job/bogus/"
$ squeue -h -j 2 -o '%j|%a|%q|%P|%C|%D|%l|%m|%b|%f|%k|%W|%y|%r|%x'
  many|chem|high|gpu|8|2|7:00|300M|gres/gpu:1|amd|a b|matlab:1|5|JobHeldUser|node1
$ rest GET slurm/job/2 '' '.jobs[] | [.eligible_time.set, .requeue, .mail_type, .tasks.number, .standard_error]'
  200 [true,false,["END","TIME=50%"],4,"/dev/null"]
$ rest POST slurm/job/submit "$(job '"hold": true, "array": "1-3"')" .job_id; squeue -h -j 3 -o %i
  200 3
  3_[1-3]
$ rest POST slurm/job/submit "$(job '"hold": true, "tres_per_job": "gres/gpu:a100:2", "partition": "gpu", "shared": ["none"]' | jq -c '{script: .job.script, job: (.job | del(.script) | .environment = {A: "b"})}')" .job_id
  200 4
$ squeue -h -j 4 -O tres-per-job:20,OverSubscribe:3
  gres/gpu:a100:2     NO 
$ rest POST slurm/job/submit "$(job '"hold": true' | jq -c '{jobs: [.job, .job + {tasks: 2}]}')" .job_id; squeue -h -j 5 -o '%i %C' | sort
  200 5
  5+0 1
  5+1 2
# Mistakes.
$ for body in '{}' '{' '{"job": {"script": "#!/bin/sh"}}' '{"job": {"script": "#!/bin/sh", "current_working_directory": "/tmp"}}'; do rest POST slurm/job/submit "$body"; done
  422 [9000,"Query empty or not RFC7320 compliant"]
  400 Failure during parsing
  422 [2063,"Job cannot be submitted without the current working directory specified."]
  422 [2127,"Environment is missing in job"]
$ for field in '"partition": "no"' '"account": "no"' '"qos": "no"' '"tasks": 999' '"dependency": "afterok:999"' '"reservation": "no"' '"constraints": "no"' \
>   '"array": "x"' '"time_limit": 999999' '"memory_per_node": 99999999' '"licenses": "no"' '"tres_per_node": "gres/no:1"' '"required_nodes": ["no"]' \
>   '"flags": ["NO"]' '"user_id": "0"'; do rest POST slurm/job/submit "$(job "$field")"; done
  422 [2000,"Invalid partition name specified"]
  422 [2045,"Invalid account or account/partition combination specified"]
  422 [2066,"Invalid qos specification"]
  422 [2005,"More processors requested than permitted"]
  422 [2038,"Job dependency problem"]
  422 [2053,"Requested reservation is invalid"]
  422 [2029,"Invalid feature specification"]
  422 [2081,"Invalid job array specification"]
  422 [2051,"Requested time limit is invalid (missing or exceeds some limit)"]
  422 [2014,"Requested node configuration is not available"]
  422 [2048,"Invalid license specification"]
  422 [2072,"Invalid generic resource (gres) specification"]
  422 [2018,"Invalid node name specified"]
  500 [9207,"Data parser unable to parse invalid flag"]
  422 [2010,"Invalid user id"]
