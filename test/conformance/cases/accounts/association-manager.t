# Limits beside what is in use. Usage, ids, shares and the resources that sloop does not count are masked.
$ show() { scontrol "$@" | sed -E 's/,(energy|fs.disk|vmem|pages|gres.gpu(mem|util))=N\(0\)//g; s/(Usage[A-Za-z/]*|Shares[A-Za-z/]*|ID)=[0-9./]*/\1=X/g; s/(Wall=[N0-9]*)\([0-9.]*\)/\1(X)/; s/(TRES(Run)?Mins(P[AU])?=cpu=[N0-9]*)[^ }]*/\1/g'; }
$ admin sacctmgr -i modify account chem set GrpTRES=cpu=6 GrpJobs=4 MaxSubmitJobs=9 GrpTRESMins=cpu=1000 MaxTRESPerJob=cpu=4,mem=4G >/dev/null; eventually 'scontrol show assoc_mgr | grep GrpJobs=4'
$ for i in 1 2; do sbatch -Q -A chem -q short -t 5 -c2 --wrap 'gate g'; done; await 1 RUNNING; reason 2 QOSMaxJobsPerUserLimit
$ show show assoc_mgr users=$USER accounts=chem qos=short
  Current Association Manager state
  
  User Records
  
  UserName=<user>(<id>) DefAccount=physics DefWckey= AdminLevel=None
  
  Association Records
  
  ClusterName=lab Account=chem UserName= Partition= Priority=0 ID=X
      SharesRaw/Norm/Level/Factor=X
      UsageRaw/Norm/Efctv=X
      ParentAccount=root(1) Lineage=/chem/ DefAssoc=No
      GrpJobs=4(1) GrpJobsAccrue=N(1)
      GrpSubmitJobs=N(2) GrpWall=N(X)
      GrpTRES=cpu=6(2),mem=N(1000),node=N(1),billing=N(2),gres/gpu=N(0)
      GrpTRESMins=cpu=1000
      GrpTRESRunMins=cpu=N
      MaxJobs= MaxJobsAccrue= MaxSubmitJobs=9(2) MaxWallPJ=
      MaxTRESPJ=cpu=4,mem=4096
      MaxTRESPN=
      MaxTRESMinsPJ=
      MinPrioThresh=
      Comment=(null)
  ClusterName=lab Account=chem UserName=<user>(<id>) Partition= Priority=0 ID=X
      SharesRaw/Norm/Level/Factor=X
      UsageRaw/Norm/Efctv=X
  ParentAccount= Lineage=/chem/0-<user>/ DefAssoc=No
      GrpJobs=N(1) GrpJobsAccrue=N(1)
      GrpSubmitJobs=N(2) GrpWall=N(X)
      GrpTRES=cpu=N(2),mem=N(1000),node=N(1),billing=N(2),gres/gpu=N(0)
      GrpTRESMins=cpu=N
      GrpTRESRunMins=cpu=N
      MaxJobs= MaxJobsAccrue= MaxSubmitJobs=9(2) MaxWallPJ=
      MaxTRESPJ=cpu=4,mem=4096
      MaxTRESPN=
      MaxTRESMinsPJ=
      MinPrioThresh=
      Comment=(null)
  
  QOS Records
  
  QOS=short(3)
      UsageRaw=X
      GrpJobs=N(1) GrpJobsAccrue=N(1) GrpSubmitJobs=N(2) GrpWall=N(X)
      GrpTRES=cpu=N(2),mem=N(1000),node=N(1),billing=N(2),gres/gpu=N(0)
      GrpTRESMins=cpu=N
      GrpTRESRunMins=cpu=N
      MaxWallPJ=10
      MaxTRESPJ=
      MaxTRESPN=
      MaxTRESMinsPJ=
      MinPrioThresh= 
      MinTRESPJ=
      PreemptMode=OFF
      Priority=0
      Account Limits
        chem
          MaxJobsPA=N(1) MaxJobsAccruePA=N(1) MaxSubmitJobsPA=N(2)
          MaxTRESPA=cpu=N(2),mem=N(1000),node=N(1),billing=N(2),gres/gpu=N(0)
          MaxTRESRunMinsPA=cpu=N
      User Limits
  <user>(<id>)
          MaxJobsPU=1(1) MaxJobsAccruePU=N(1) MaxSubmitJobsPU=3(2)
          MaxTRESPU=cpu=N(2),mem=N(1000),node=N(1),billing=N(2),gres/gpu=N(0)
          MaxTRESRunMinsPU=cpu=N
$ show -o show assoc_mgr flags=qos qos=short,high
  Current Association Manager state
  QOS Records
  QOS=short(3) UsageRaw=X GrpJobs=N(1) GrpJobsAccrue=N(1) GrpSubmitJobs=N(2) GrpWall=N(X) GrpTRES=cpu=N(2),mem=N(1000),node=N(1),billing=N(2),gres/gpu=N(0) GrpTRESMins=cpu=N GrpTRESRunMins=cpu=N MaxWallPJ=10 MaxTRESPJ= MaxTRESPN= MaxTRESMinsPJ= MinPrioThresh= MinTRESPJ= PreemptMode=OFF Priority=0 Account Limits= chem={MaxJobsPA=N(1) MaxJobsAccruePA=N(1) MaxSubmitJobsPA=N(2) MaxTRESPA=cpu=N(2),mem=N(1000),node=N(1),billing=N(2),gres/gpu=N(0) MaxTRESRunMinsPA=cpu=N} User Limits= <user>(<id>)={MaxJobsPU=1(1) MaxJobsAccruePU=N(1) MaxSubmitJobsPU=3(2) MaxTRESPU=cpu=N(2),mem=N(1000),node=N(1),billing=N(2),gres/gpu=N(0) MaxTRESRunMinsPU=cpu=N}
  QOS=high(2) UsageRaw=X GrpJobs=N(0) GrpJobsAccrue=N(0) GrpSubmitJobs=N(0) GrpWall=N(X) GrpTRES=cpu=N(0),mem=N(0),node=N(0),billing=N(0),gres/gpu=N(0) GrpTRESMins=cpu=N GrpTRESRunMins=cpu=N MaxWallPJ= MaxTRESPJ= MaxTRESPN= MaxTRESMinsPJ= MinPrioThresh=  MinTRESPJ= PreemptMode=OFF Priority=100 Account Limits=No Accounts User Limits=No Users
$ scontrol show assoc_mgr x=1
! invalid entity: x=1 for keyword:show assoc_mgr
? 1
$ touch g
