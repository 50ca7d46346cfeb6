# Limits on what a job holds, times its minutes.
$ limit() { admin sacctmgr -i -Q modify "$@" >/dev/null; }
$ why() { id=$(sbatch --parsable "$@" --wrap true); eventually "squeue -h -j $id -o %r | grep -E 'QOS|Assoc'"; squeue -h -j $id -o %r; scancel $id; }
$ sbatch --wrap 'gate go'; await 1 RUNNING
  Submitted batch job 1
$ limit qos normal set MaxTRESMins=cpu=100; why -c 2 -t 60; srun -c 2 -t 50 echo fits
  QOSMaxCpuMinutesPerJobLimit
  fits
$ limit qos normal set MaxTRESMins=cpu=-1 GrpTRESRunMins=cpu=100; why -t 50; srun -t 5 echo fits
  QOSGrpCPURunMinutesLimit
  fits
$ sacctmgr -P show qos normal format=maxtresmins,grptresrunmins,grpcpurunmins
  MaxTRESMins|GrpTRESRunMins|GrpCPURunMins
  |cpu=100|100
$ limit qos normal set GrpTRESRunMins=cpu=-1; limit user "$USER" where account=physics set MaxCPUMins=100; why -c 2 -t 60
  AssocMaxCpuMinutesPerJobLimit
$ limit user "$USER" where account=physics set MaxCPUMins=-1 GrpTRESRunMins=cpu=100; why -t 50
  AssocGrpCPURunMinutesLimit
# A budget that is spent.
$ limit account chem set GrpTRESMins=cpu=0; why -A chem
  AssocGrpCPUMinutesLimit
$ sacctmgr -P show assoc account=chem format=user,grptresmins,grpcpumins; sshare -A chem -P -o account,grptresmins
  User|GrpTRESMins|GrpCPUMins
  |cpu=0|0
  <user>||
  Account|GrpTRESMins
  chem|cpu=0
   chem|
