# Accounts, users, associations and QOS through slurmrestd.
$ rest_server; SLURM_JWT=$ADMIN_JWT
$ rest GET slurmdb/accounts '' '[.accounts[].name]'; rest GET 'slurmdb/account/chem?with_assocs=true' '' '.accounts[].associations | length'
  200 ["chem","physics","root"]
  200 2
$ for path in account/no user/no qos/no 'association?user=no'; do rest GET slurmdb/$path '' '.warnings[].description'; done; rest GET slurmdb/association
  200 "slurmdb_accounts_get() found nothing"
  200 "slurmdb_users_get() found nothing"
  200 "slurmdb_qos_get() found nothing"
  200 "slurmdb_associations_get() found nothing"
  500 [9211,"Request matched more than one object to query. Request is limited to query of a single matching object."]
$ rest POST slurmdb/accounts_association '{"association_condition": {"accounts": ["bio"], "association": {"maxjobs": 3}}, "account": {"description": "cells"}}'
  200 
$ rest POST slurmdb/users_association '{"association_condition": {"accounts": ["bio"], "users": ["daemon"]}, "user": {}}' '.added_users[:24]'
  200 " Adding User(s)\n  daemon"
$ rest POST slurmdb/accounts '{"accounts": [{"name": "bio", "description": "genes", "organization": "life"}]}'; sacctmgr -nP show account bio
  200 
  bio|genes|life
$ rest POST slurmdb/users '{"users": [{"name": "daemon", "administrator_level": ["Operator"]}]}'; sacctmgr -nP show user daemon
  200 
  daemon|bio|Operator
$ rest POST slurmdb/associations '{"associations": [{"account": "bio", "user": "bin", "cluster": "lab", "shares_raw": 4}]}'
  200 
$ rest POST slurmdb/associations '{"associations": [{"account": "bio", "user": "daemon", "cluster": "lab", "max": {"jobs": {"active": 2, "total": 6,
>   "per": {"count": 7, "submitted": 8, "wall_clock": 9}}, "tres": {"total": [{"type": "cpu", "count": 10}], "per": {"job": [{"type": "cpu", "count": 11}]}}}}]}'
  200 
$ sacctmgr -nP show association account=bio format=user,share,maxjobs,maxsubmit,grpjobs,grpsubmit,maxwall,grptres,maxtres
  |1|3||||||
  bin|4|3||||||
  daemon|1|2|6|7|8|00:09:00|cpu=10|cpu=11
$ rest POST slurmdb/qos '{"qos": [{"name": "q", "priority": 5, "flags": ["DENY_LIMIT"], "limits": {"max": {"wall_clock": {"per": {"job": 30}},
>   "jobs": {"per": {"user": 4}, "active_jobs": {"per": {"user": 2}}}, "tres": {"per": {"user": [{"type": "gres", "name": "gpu", "count": 1}]}}}}}]}'
  200 
$ qos() { sacctmgr -nP show qos q format=priority,flags,maxwall,maxsubmitpu,maxjobspu,maxtrespu; }; qos
  5|DenyOnLimit|00:30:00|4|2|gres/gpu=1
# A whole document can be sent back with one change.
$ rest POST slurmdb/qos "$(rest GET slurmdb/qos/q '' '{qos: [.qos[] | .priority.number = 6]}' | cut -c5-)"; qos
  200 
  6|DenyOnLimit|00:30:00|4|2|gres/gpu=1
$ rest DELETE 'slurmdb/associations?user=bin&account=bio' '' .removed_associations
  200 ["C = lab        A = bio        U = bin      "]
$ for path in user/daemon account/bio qos/q; do rest DELETE slurmdb/$path '' 'del(.meta)'; rest DELETE slurmdb/$path; done
  200 {"errors":[],"removed_users":["daemon"],"warnings":[]}
  304 
  200 {"errors":[],"removed_accounts":["bio"],"warnings":[]}
  304 
  200 {"errors":[],"removed_qos":["q"],"warnings":[]}
  304 
