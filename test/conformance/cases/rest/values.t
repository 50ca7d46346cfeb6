# The ways in which clients spell a value.
$ rest_server
$ submit() { rest POST slurm/job/submit '{"job": {"script": "#!/bin/sh\ntrue", "environment": ["A=b"], "current_working_directory": "'$PWD'", '"$1"'}}' >status; id=$(jq .job_id ../answer); }
$ show() { echo $(cat status) $(squeue -h -t all -j $id -o "$1"); }
# Truth.
$ for value in '"yes"' '"on"' '"TRUE"' 1 2 '"x"' '"no"' '"n"' '"f"' '"Off"' '"false"' 0 '""'; do submit '"begin_time": 4000000000, "hold": '$value; echo $value $(show %r | grep -c Held); done
  "yes" 1
  "on" 1
  "TRUE" 1
  1 1
  2 1
  "x" 1
  "no" 0
  "n" 0
  "f" 0
  "Off" 0
  "false" 0
  0 0
  "" 0
$ submit '"hold": true, "requeue": 0, "contiguous": 1, "flags": ["spread_job"], "shared": ["NONE"]'; show '%O %h'; scontrol show job $id | grep -o 'Requeue=.'
  200 1 NO
  Requeue=0
$ rest POST slurm/job/$id '{"requeue": "yes", "hold": ""}'; await $id COMPLETED; scontrol show job $id | grep -o 'Requeue=.'
  200 
  Requeue=1
# A zero that a typed client leaves in a field asks for nothing.
$ for field in begin_time deadline tasks cpus_per_task tasks_per_node minimum_cpus_per_node time_minimum; do submit "\"$field\": 0"; await $id COMPLETED; show "$field %C"; done
  200 begin_time 1
  200 deadline 1
  200 tasks 1
  200 cpus_per_task 1
  200 tasks_per_node 1
  200 minimum_cpus_per_node 1
  200 time_minimum 1
$ submit '"kill_warning_signal": "0"'; await $id COMPLETED; cat status
  200 
$ submit '"hold": true, "begin_time": 4000000000'; rest POST slurm/job/$id '{"begin_time": 0, "deadline": 0, "hold": false}'; reason $id BeginTime
  200 
# But a priority of zero is a hold.
$ submit '"priority": 0'; show '%T %r'
  200 PENDING JobHeldUser
# The least number of CPUs.
$ for fields in '3' '1' '4, "tasks": 2' '2, "minimum_nodes": 2'; do submit "\"minimum_cpus\": $fields"; await $id COMPLETED; show '%C %D'; done
  200 3 1
  200 1 1
  200 2 1
  200 2 2
# A list of resources replaces an association's, and is added to that of a QOS.
$ admin sacctmgr -i add account a,b,c >/dev/null; admin sacctmgr -i add user bin,daemon account=a,b,c defaultaccount=b >/dev/null; SLURM_JWT=$ADMIN_JWT
$ cpu='{"type": "cpu", "count": 4}' mem='{"type": "mem", "count": 100}'
$ for list in "$cpu, $mem" "$cpu" ''; do
>   rest POST slurmdb/associations '{"associations": [{"account": "a", "user": "bin", "cluster": "lab", "max": {"tres": {"total": ['"$list"'], "per": {"job": ['"$list"']}}}}]}'
>   sacctmgr -nP show association account=a user=bin format=user,grptres,maxtres
> done
  200 
  bin|cpu=4,mem=100M|cpu=4,mem=100M
  200 
  bin|cpu=4|cpu=4
  200 
  bin||
$ for list in "$cpu, $mem" "$cpu" ''; do
>   rest POST slurmdb/qos '{"qos": [{"name": "high", "limits": {"max": {"tres": {"per": {"job": ['"$list"']}}}}}]}'; sacctmgr -nP show qos high format=name,maxtres
> done
  200 
  high|cpu=4,mem=100M
  200 
  high|cpu=4,mem=100M
  200 
  high|cpu=4,mem=100M
# A user's associations go together, but the default one does not go before another.
$ rest DELETE 'slurmdb/associations?user=bin&account=a,b' >/dev/null; sacctmgr -nP show association user=bin format=account | sort | xargs
  a b c
$ rest DELETE 'slurmdb/associations?user=daemon'; sacctmgr -nP show association user=daemon format=account
  200 
