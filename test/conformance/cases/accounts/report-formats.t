# Each report has its own conditions and fields. An unknown one fails, and the rest is shown.
$ period='start=2001-01-01 end=2001-02-01'
$ sreport cluster utilization $period user=root
  --------------------------------------------------------------------------------
  Cluster Utilization YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss
  Usage reported in CPU Minutes
  --------------------------------------------------------------------------------
    Cluster Allocate     Down PLND Dow     Idle  Planned Reported 
  --------- -------- -------- -------- -------- -------- -------- 
!  Unknown condition: user=root
! Use keyword set to modify value
? 1
$ sreport user top $period format=login,idle,used,Login
  --------------------------------------------------------------------------------
  Top 10 Users YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss (2678400 secs)
  Usage reported in CPU Minutes
  --------------------------------------------------------------------------------
      Used     Login 
  -------- --------- 
!  Unknown field 'idle'
? 1
$ sreport -t hourper cluster AccountUtilizationByUser $period format=account,idle,used%30,trescount
  --------------------------------------------------------------------------------
  Cluster/Account/User Utilization YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss (2678400 secs)
  Usage reported in CPU Hours/Percentage of Total
  --------------------------------------------------------------------------------
          Account                 Idle              Used TRES Count 
  --------------- -------------------- ----------------- ---------- 
$ sreport -t minper -T gres/gpu job sizes $period grouping=4 format=account
  --------------------------------------------------------------------------------
  Job Sizes YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss (2678400 secs)
  TRES type is gres/gpu
  Time reported in Minutes/Percentage of Total
  --------------------------------------------------------------------------------
    Account             0-3 TRES            >= 4 TRES Total Count % of cluster 
  --------- -------------------- -------------------- ----------- ------------ 
$ sreport -T cpu,mem job sizes $period
!  Job report only supports a single --tres type.
!  Generate a separate report for each TRES type.
? 1
$ sreport job sizes $period grouping=individual
!  We need a grouping list to set up the print.
? 1
$ sreport reservation utilization $period
  --------------------------------------------------------------------------------
  Reservation Utilization YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss
  Usage reported in TRES Minutes
  --------------------------------------------------------------------------------
    Cluster      Name               Start                 End      TRES Name            Allocated                 Idle 
  --------- --------- ------------------- ------------------- -------------- -------------------- -------------------- 
$ sshare -a -u 0 -P -o user,account,USER
  Account|User
  root|
   root|root
   chem|
   physics|
$ sprio -l -o %i
! sprio: fatal: Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.
? 1
# A number runs over its column, and a fraction takes an exponent.
$ sshare -A chem -U -o normshares%5,fairshare%7,effectvusage%4,account%3
  NormS FairSha Effe Acc 
  ----- ------- ---- --- 
  1.000000e+00 1.0e+00 0.000000e+00 ch+ 
$ sacctmgr show qos high format=priority%2,gracetime%4,usagefactor%5,name%2
  Pr Grac Usage Na 
  -- ---- ----- -- 
  100 00:00:00 1.000000e+00 h+ 
# A default QOS that would be out of reach, and a cluster that is not there.
$ admin sacctmgr -i modify cluster lab set DefaultQOS=high
! sacctmgr: error: 
!  These associations don't have access to their default qos.
!  Please give them access before they the default can be set to this.
!   DefQOS = high       C = lab        A = root                
!   DefQOS = high       C = lab        A = root                 U = root     
! 
!  Error with request: This request would make it so some associations would not have access to their default qos.
? 1
$ admin sacctmgr -i add user zed cluster=other account=chem
  No account chem on cluster other, skipping.
  Nothing added.
  Make sure the accounts requested here have been added to the system/cluster. (sacctmgr add account...)
? 1
