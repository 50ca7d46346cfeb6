# What an administrator has set shows in the documents.
$ each() { python3 -c 'import json, sys; [print(eval(sys.argv[2])) for x in json.load(sys.stdin)[sys.argv[1]]]' "$@"; }
$ admin scontrol create PartitionName=x Nodes=node1 Alternate=batch DefMemPerNode=100 MaxMemPerCPU=20 MaxCPUsPerSocket=2 LLN=yes ExclusiveUser=yes RootOnly=yes DisableRootJobs=yes ReqResv=yes OverTimeLimit=5
$ scontrol -a --json show partition x | each partitions 'x["alternate"], x["flags"], x["partition"], x["defaults"], x["maximums"]'
  ('batch', ['NO_ROOT', 'ROOT_ONLY', 'REQ_RESV', 'LLN'], {'exclusive': 'USER', 'oversubscribe': 'NO', 'state': ['UP']}, {'memory_per_cpu': 0, 'partition_memory_per_cpu': {'set': False, 'infinite': False, 'number': 0}, 'partition_memory_per_node': {'set': True, 'infinite': False, 'number': 100}, 'time': {'set': False, 'infinite': False, 'number': 0}, 'job': ''}, {'cpus_per_node': {'set': False, 'infinite': True, 'number': 0}, 'cpus_per_socket': {'set': True, 'infinite': False, 'number': 2}, 'memory_per_cpu': 0, 'partition_memory_per_cpu': {'set': True, 'infinite': False, 'number': 20}, 'partition_memory_per_node': {'set': False, 'infinite': False, 'number': 0}, 'nodes': {'set': False, 'infinite': True, 'number': 0}, 'shares': 0, 'oversubscribe': {'jobs': 0, 'flags': []}, 'time': {'set': False, 'infinite': True, 'number': 0}, 'over_time_limit': {'set': True, 'infinite': False, 'number': 5}})
$ admin scontrol create ReservationName=a StartTime=2099-01-01 Duration=60 Nodes=gpu1 CoreCnt=2 Accounts=chem Flags=maint,ignore_jobs,daily,magnetic,overlap MaxStartDelay=5
  Reservation created: a
$ scontrol --json show reservation | each reservations 'x["flags"], x["core_count"], x["core_specializations"], x["max_start_delay"], x["tres"]'
  (['MAINT', 'DAILY', 'IGNORE_JOBS', 'OVERLAP', 'SPEC_NODES', 'MAGNETIC'], 2, [{'node': 'gpu1', 'core': '0-1'}], 300, 'cpu=2')
# sinfo's groups are its rows, divided by the generic resources in use.
$ admin scontrol update NodeName=node1 State=drain Reason=fan Weight=5
$ sinfo --json -s -p batch,gpu | each sinfo 'x["nodes"], x["node"], x["weight"], x["cpus"]["other"], x["cpus"]["total"]'
  ({'allocated': 0, 'idle': 1, 'other': 1, 'total': 2, 'hostnames': [], 'addresses': [], 'nodes': ['node1', 'node2']}, {'state': ['IDLE', 'DRAIN']}, {'minimum': 1, 'maximum': 5}, 4, 8)
  ({'allocated': 0, 'idle': 1, 'other': 0, 'total': 1, 'hostnames': [], 'addresses': [], 'nodes': ['gpu1']}, {'state': ['IDLE']}, {'minimum': 1, 'maximum': 1}, 0, 8)
  ({'allocated': 0, 'idle': 1, 'other': 0, 'total': 1, 'hostnames': [], 'addresses': [], 'nodes': ['gpu2']}, {'state': ['IDLE']}, {'minimum': 1, 'maximum': 1}, 0, 8)
$ sinfo --json -t down -p gpu | each sinfo 'x["nodes"], x["node"], x["memory"]["maximum"]'
  ({'allocated': 0, 'idle': 0, 'other': 0, 'total': 0, 'hostnames': [], 'addresses': [], 'nodes': []}, {'state': ['UNKNOWN']}, 0)
