# Nodes, partitions and reservations through slurmrestd.
$ rest_server; SLURM_JWT=$ADMIN_JWT
$ rest GET slurm/nodes '' '[.nodes[].name]'; rest GET slurm/node/gpu1 '' '.nodes[].gres'; rest GET slurm/node/no '' '.errors[].description[:21]'
  200 ["gpu1","gpu2","node1","node2"]
  200 "gpu:a100:4"
  200 [0,"No error"]
  "Failure to query node"
$ rest GET slurm/partitions '' '[.partitions[].name]'; rest GET slurm/partition/no '' '.warnings[-1].description[:24]'
  200 ["batch","debug","gpu"]
  200 "Unable to find partition"
$ rest GET slurm/licenses '' '.licenses[].Free'; rest GET slurm/diag '' .statistics.jobs_pending; rest GET slurm/conf '' .slurm_conf.ClusterName
  200 2
  200 0
  200 "lab"
$ rest GET slurm/shares '' '[.shares.shares[].name]'
  200 ["root","root","chem","<user>","physics","<user>"]
$ rest POST slurm/node/node1 '{"comment": "x", "state": ["DRAIN"], "reason": "a b"}'; sinfo -h -n node1 -p batch -o '%T %E'
  200 
  drained a b
$ rest POST slurm/nodes '{"name": ["node1"], "state": ["RESUME"]}'; rest POST slurm/node/no '{"comment": "x"}'
  200 
  422 [2018,"Invalid node name specified"]
$ rest POST slurm/partitions '{"partitions": [{"name": "p", "nodes": {"configured": "node2"}, "maximums": {"time": 9}}]}'; sinfo -h -p p -o '%N %l'
  200 
  node2 9:00
$ rest POST slurm/partitions '{"partitions": [{"name": "p", "partition": {"state": ["DOWN"]}}]}'; sinfo -h -p p -o '%N %a'
  200 
  node2 down
$ rest DELETE slurm/partition/p; rest DELETE slurm/partition/p
  200 
  422 [2000,"Invalid partition name specified"]
$ booking='{"name": "r", "users": ["'$USER'"], "node_list": ["node2"], "start_time": 4000000000, "duration": 10, "flags": ["OVERLAP"]}'
$ rest POST slurm/reservation "$booking" '.reservations[] | del(.end_time)'; rest POST slurm/reservation '{}'
  200 {"accounts":[],"burst_buffer":"","comment":"","core_count":{"infinite":false,"number":0,"set":false},"duration":{"infinite":false,"number":10,"set":true},"features":"","flags":["OVERLAP"],"groups":[],"licenses":[],"max_start_delay":{"infinite":false,"number":0,"set":false},"name":"r","node_count":{"infinite":false,"number":0,"set":false},"node_list":["node2"],"partition":"","purge_completed":{"time":{"infinite":false,"number":0,"set":false}},"start_time":{"infinite":false,"number":4000000000,"set":true},"tres":[],"users":["<user>"]}
  422 [2053,"Requested reservation is invalid"]
$ rest POST slurm/reservations '{"reservations": [{"name": "r", "duration": 20}]}'
  200 
$ rest GET slurm/reservation/r '' '.reservations[] | [.node_list, .end_time.number - .start_time.number, .flags]'
  200 ["node2",1200,["OVERLAP","SPEC_NODES"]]
$ rest DELETE slurm/reservation/r; rest DELETE slurm/reservation/r; rest GET slurm/reservation/r; rest GET slurm/reconfigure
  200 
  422 [2053,"Requested reservation is invalid"]
  200 [0,"No error"]
  200 
