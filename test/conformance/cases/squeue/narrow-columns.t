# A missing string vanishes from a narrow column on the left, and is cut on the right.
$ sbatch -Q -H -t 90 --wrap true; sbatch -Q -H -p gpu -t UNLIMITED --wrap true
$ squeue -S i -o '[%5k][%6k][%.4k]'
  [COMME][COMMEN][COMM]
  [     ][(null)][(nul]
  [     ][(null)][(nul]
# A time spills over only on the right, and a word never does.
$ squeue -S i -o '[%4l][%.4l][%1M][%.1M][%.3L]'
  [TIME][TIME][T][T][TIM]
  [1:30][1:30:00][0][0:00][1:30:00]
  [UNLI][UNLI][0][0:00][UNL]
$ squeue -S i -O 'TimeLimit:4|,TimeLimit:.4|,Comment:2|,Name:-3|,Bogus:5|'
  TIME|TIME|CO|NAME ||
  1:30|1:30:00|  |wrap ||
  UNLI|UNLI|  |wrap ||
! squeue: error: Invalid job format specification: Bogus
# Pieces that are no field stay as they are.
$ squeue -h -j 1 -o '%-5i|%5.3j|%#j|%05i|'
  %-5i|%5.3j|%#j|1    |
! squeue: error: Invalid job format specification: -
! squeue: error: Invalid job format specification: .
! squeue: error: Invalid job format specification: #
$ squeue -j 1 -o %all | head -1
  ACCOUNT|TRES_PER_NODE|MIN_CPUS|MIN_TMP_DISK|END_TIME|FEATURES|GROUP|OVER_SUBSCRIBE|JOBID|NAME|COMMENT|TIME_LIMIT|MIN_MEMORY|REQ_NODES|COMMAND|PRIORITY|QOS|REASON|SLUID|ST|USER|RESERVATION|WCKEY|EXC_NODES|NICE|S:C:T|JOBID|EXEC_HOST|CPUS|NODES|DEPENDENCY|ARRAY_JOB_ID|GROUP|SOCKETS_PER_NODE|CORES_PER_SOCKET|THREADS_PER_CORE|ARRAY_TASK_ID|TIME_LEFT|TIME|NODELIST|CONTIGUOUS|PARTITION|PRIORITY|NODELIST(REASON)|START_TIME|STATE|UID|SUBMIT_TIME|LICENSES|CORE_SPEC|SCHEDNODES|WORK_DIR
# Tasks that were picked are listed without their stride or throttle.
$ sbatch -Q -H -a 0-40:4%2 --wrap true
$ squeue -h -j 3 -o %i; squeue -h -j 3_0,3_4,3_8,3_12,3_16,3_20 -o %i; squeue -h --only-job-state -j 3 -o %i
  3_[0-40:4%2]
  3_[0,4,8,12,16,20]
  3_[0,4,8,12,16,20,24,28,32,36,4
$ squeue --only-job-state -j 1 -o '%i %j %P %u %T %D %R'; squeue --only-job-state -l
  JOBID NAME PARTITION USER STATE NODES NODELIST(REASON)
  1 (null) (null) root PENDING 0 (None)
! squeue: fatal: Option --only-job-state only works alone, with -j (--jobs) and/or -t (--states) parameters, parameters for cluster/federation selection, and the printing options.
? 1
# The lists of names.
$ squeue --helpFormat; squeue --helpformat
  Account             AccrueTime          admin_comment       AllocNodes          
  AllocSID            ArrayJobId          ArrayTaskId         AssocId             
  BatchFlag           BatchHost           BoardsPerNode       BurstBuffer         
  BurstBufferState    Cluster             ClusterFeature      Command             
  Comment             Container           ContainerId         ContainerType       
  Contiguous          Cores               CoreSpec            CPUsPerTask         
  cpus-per-task       cpus-per-tres       CronJob             Deadline            
  DelayBoot           Dependency          DerivedEC           EligibleTime        
  EndTime             ExcNodes            Exclusive           exit_code           
  Feature             GroupId             GroupName           HetJobId            
  HetJobIdSet         HetJobOffset        JobArrayId          JobId               
  LastSchedEval       Licenses            LicensesAlloc       MaxCPUs             
  MaxNodes            mem-per-tres        MCSLabel            MinCPUs             
  MinMemory           MinTime             MinTmpDisk          Name                
  Network             Nice                NodeList            NTPerCore           
  NTPerNode           NTPerSocket         NTPerBoard          NumCPUs             
  NumNodes            NumTasks            Origin              OriginRaw           
  OverSubscribe       Partition           PendingTime         PreemptTime         
  Prefer              Priority            PriorityLong        Profile             
  QOS                 Reason              ReasonList          Reboot              
  ReqNodes            ReqSwitch           Requeue             Reservation         
  ResizeTime          RestartCnt          SchedNodes          SCT                 
  SegmentSize         SiblingsActive      SiblingsActiveRaw   SiblingsViable      
  SiblingsViableRaw   SLUID               Sockets             SPerBoard           
  StartTime           State               StateCompact        StdErr              
  StdIn               StdOut              SubmitTime          system_comment      
  Threads             TimeLeft            TimeLimit           TimeUsed            
  tres-alloc          tres-bind           tres-freq           tres-per-job        
  tres-per-socket     tres-per-task       UserId              UserName            
  Wait4Switch         WCKey               WorkDir             
  %a    %F    %K    %B    %o    %k    %O    %I    
  %X    %E    %e    %x    %f    %G    %g    %i    
  %A    %W    %c    %m    %d    %j    %y    %N    
  %C    %D    %h    %P    %p    %Q    %q    %r    
  %R    %n    %v    %Y    %z    %s    %H    %S    
  %T    %t    %V    %J    %L    %l    %M    %U    
  %u    %w    %Z    
$ squeue -s --helpformat
  %N    %A    %P    %S    %i    %j    %l    %M    
  %U    %u    
