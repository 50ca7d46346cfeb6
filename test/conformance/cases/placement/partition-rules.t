# Who may submit to a partition.
$ change() { scancel --me; eventually '[ -z "$(squeue -h)" ]'; admin scontrol update PartitionName=batch "$@"; }
$ start() { local id; id=$(sbatch --parsable "$@" --wrap 'gate go') && await $id RUNNING && squeue -h -j $id -o '%P %N %l'; }
$ change AllowGroups=root; start
! sbatch: error: Batch job submission failed: User's group not permitted to use this partition
? 1
$ change AllowGroups=ALL RootOnly=yes; start
! sbatch: error: Batch job submission failed: Access/permission denied
? 1
$ change RootOnly=no ReqResv=yes; start
! sbatch: error: Batch job submission failed: Access/permission denied
? 1
$ change ReqResv=no AllowAccounts=chem; start -t 3-0
! sbatch: error: Batch job submission failed: Requested time limit is invalid (missing or exceeds some limit)
? 1

# A closed partition sends its jobs to its alternate.
$ change AllowAccounts=ALL State=DRAIN; start -n 24
! sbatch: error: Batch job submission failed: Required partition not available (inactive or drain)
? 1
$ change Alternate=debug; start
  debug node1 30:00

# LLN takes the least loaded nodes.
$ change State=UP LLN=yes; start; start; start; start -c2
  batch node1 1:00:00
  batch node2 1:00:00
  batch node1 1:00:00
  batch node2 1:00:00

# MaxCPUsPerNode holds for all of the partition's jobs together.
$ change LLN=no MaxCPUsPerNode=2; start -c2; start -c2; start -p debug
  batch node1 1:00:00
  batch node2 1:00:00
  debug node1 30:00
$ reason $(sbatch --parsable --wrap true) Resources
$ start --exclusive
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
$ change MaxCPUsPerNode=UNLIMITED MaxMemPerCPU=1000; start --mem=0
! sbatch: error: CPU count per node can not be satisfied
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
