# Taking away what may not be there.
$ rest_server; SLURM_JWT=$ADMIN_JWT
$ state() { sinfo -h -n $1 -p batch -o '%t %E' | tr -d '*'; }
# UNDRAIN is no mistake for a node that does not drain, and leaves it as it is.
$ rest POST slurm/node/node1 '{"state": ["UNDRAIN"]}'; state node1
  200 
  idle none
$ rest POST slurm/node/node2 '{"state": ["down"]}'; admin scontrol update node=node2 state=down reason=broken; admin scontrol update node=node2 state=undrain; state node2
  200 
  down broken
# It ends FAIL as well.
$ admin scontrol update node=node1 state=fail reason=failing; admin scontrol update node=node1 state=undrain; state node1
  idle none
# An empty list clears the flags of a QOS.
$ for flags in '"NO_DECAY"' '' ''; do rest POST slurmdb/qos '{"qos": [{"name": "short", "flags": ['$flags']}]}'; sacctmgr -nP show qos short format=flags,maxwall; done
  200 
  NoDecay|00:10:00
  200 
  |00:10:00
  200 
  |00:10:00
