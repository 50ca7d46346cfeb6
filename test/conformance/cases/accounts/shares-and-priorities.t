# sshare indents each row under its account, if that is shown.
$ sshare -lP; sshare -m | head -4
  Account|User|RawShares|NormShares|RawUsage|NormUsage|EffectvUsage|FairShare|LevelFS|GrpTRESMins|TRESRunMins
  root|||0.000000|0||1.000000||||cpu=0,mem=0,energy=0,node=0,billing=0,fs/disk=0,vmem=0,pages=0,gres/gpu=0,gres/gpumem=0,gres/gpuutil=0
   chem||1|0.333333|0|0.000000|0.000000||inf||cpu=0,mem=0,energy=0,node=0,billing=0,fs/disk=0,vmem=0,pages=0,gres/gpu=0,gres/gpumem=0,gres/gpuutil=0
  chem|<user>|1|1.000000|0|0.000000|0.000000|1.000000|inf||cpu=0,mem=0,energy=0,node=0,billing=0,fs/disk=0,vmem=0,pages=0,gres/gpu=0,gres/gpumem=0,gres/gpuutil=0
   physics||1|0.333333|0|0.000000|0.000000||inf||cpu=0,mem=0,energy=0,node=0,billing=0,fs/disk=0,vmem=0,pages=0,gres/gpu=0,gres/gpumem=0,gres/gpuutil=0
  physics|<user>|1|1.000000|0|0.000000|0.000000|1.000000|inf||cpu=0,mem=0,energy=0,node=0,billing=0,fs/disk=0,vmem=0,pages=0,gres/gpu=0,gres/gpumem=0,gres/gpuutil=0
  Account                    User    Partition  RawShares  NormShares    RawUsage  EffectvUsage  FairShare 
  -------------------- ---------- ------------ ---------- ----------- ----------- ------------- ---------- 
  root                                                       0.000000           0      1.000000            
   chem                                                 1    0.333333           0      0.000000            
$ sshare -aP -o account,user,id
  Account|User|ID
  root||1
   root|root|2
   chem||4
  chem|<user>|5
   physics||3
  physics|<user>|6
$ sshare -nP -u no-such-user; sshare -n -A chem -o account,rawshares; sshare -M lab -U -P -o a,r,n
  root|||0.000000|0|1.000000|
   chem||1|0.333333|0|0.000000|
   physics||1|0.333333|0|0.000000|
  chem                          1 
   chem                         1 
  CLUSTER: lab
  Account|RawShares|NormShares
  chem|1|1.000000
  physics|1|1.000000
$ sshare -e
  Account           Cluster           EffectvUsage      FairShare        
  GrpTRESMins       GrpTRESRaw        ID                LevelFS          
  NormShares        NormUsage         Partition         RawShares        
  RawUsage          TRESRunMins       User             
# sprio has a line for each partition of a job, and none for a job that waits for something else.
$ sbatch -Q -N 2 --exclusive --wrap 'gate go'; await 1 RUNNING
$ sbatch -Q -q high -p batch,debug -t 5 --wrap true; sbatch -Q -a 1-3 --wrap true; sbatch -Q -d afterok:1 --wrap true; sbatch -Q -b now+1hour --wrap true; reason 4 Dependency
$ sprio; sprio -h -p debug; sprio -h -j 3_1; sprio -u "$USER" | head -1
            JOBID PARTITION   PRIORITY       SITE        QOS
                2 batch           1000          0       1000
                2 debug           1000          0       1000
                3 batch              1          0          0
                2 debug           1000          0       1000
                3 batch              1          0          0
            JOBID PARTITION     USER   PRIORITY       SITE        QOS
$ sprio -nl | head -1; sprio -wl; sprio -wn
            JOBID PARTITION     USER  ACCOUNT PRIORITY   AGE        ASSOC      FAIRSHARE  JOBSIZE    PARTITION  QOSNAME    QOS        TRES                
            JOBID PARTITION     USER  ACCOUNT   PRIORITY       SITE        AGE      ASSOC  FAIRSHARE    JOBSIZE  PARTITION    QOSNAME        QOS        NICE                 TRES
          Weights                                                 1          0          0          0          0          0                  1000                           (null)
            JOBID PARTITION PRIORITY   QOS       
          Weights                      1000      
$ sprio -j 2 -S -r -o '%i %r %Y %y %S %a %B %n %q %Q %N %T %c'
  JOBID PARTITION PRIORITY PRIORITY SITE AGE ASSOC QOSNAME QOS QOS NICE TRES CLUSTER
  2 debug 1000 0.00000023283064 0 0.0000000 0 high 1.0000000 1000 0  (null)
  2 batch 1000 0.00000023283064 0 0.0000000 0 high 1.0000000 1000 0  (null)
$ sprio -j x
! sprio: error: Invalid job id: x
? 1
$ sprio -S z
            JOBID PARTITION   PRIORITY       SITE        QOS
! sprio: error: Invalid sort specification: z
? 1
# sreport widens a period to whole hours.
$ sreport -t hourper user top group topcount=3 start=2020-01-01T10:20:31 end=2020-01-01T12:10:00
  --------------------------------------------------------------------------------
  Top 3 Users YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss (10800 secs)
  Usage reported in CPU Hours/Percentage of Total
  --------------------------------------------------------------------------------
    Cluster     Login     Proper Name         Account              Used            Energy 
  --------- --------- --------------- --------------- ----------------- ----------------- 
$ period='start=2001-01-01 end=2001-02-01'
$ sreport cluster utilization $period; sreport -T cpu,mem cluster AccountUtilizationByQOS tree $period
  --------------------------------------------------------------------------------
  Cluster Utilization YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss
  Usage reported in CPU Minutes
  --------------------------------------------------------------------------------
    Cluster Allocate     Down PLND Dow     Idle  Planned Reported 
  --------- -------- -------- -------- -------- -------- -------- 
  --------------------------------------------------------------------------------
  Cluster/Account/QOS Utilization YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss (2678400 secs)
  Usage reported in TRES Minutes
  --------------------------------------------------------------------------------
    Cluster Account                       QOS      TRES Name     Used 
  --------- -------------------- ------------ -------------- -------- 
$ sreport job sizesbyaccount grouping=2,4 printjobcount $period
  --------------------------------------------------------------------------------
  Job Sizes YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss (2678400 secs)
  Units are in number of jobs ran
  --------------------------------------------------------------------------------
    Cluster   Account      0-1 CPUs      2-3 CPUs     >= 4 CPUs Total Count % of cluster 
  --------- --------- ------------- ------------- ------------- ----------- ------------ 
$ sreport user bogus; sreport cluster; sreport -T bogus user top
! Not valid report bogus
! Valid user reports are, "Top"
! too few arguments for keyword:cluster
! sreport: fatal: No valid TRES given
? 1
