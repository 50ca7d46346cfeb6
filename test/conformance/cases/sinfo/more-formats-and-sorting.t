$ sbatch -w node2 -c 4 --wrap 'gate go'; await 1 RUNNING
  Submitted batch job 1
# A name that is cut keeps its star.
$ sinfo -h -o '%3P|%.4P|%1P|%3R'
  ba*|bat*|*|bat
  deb|debu|d|deb
  gpu| gpu|g|gpu
# -l goes with no format of one's own.
$ sinfo -l -o %P
! sinfo: fatal: Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.
? 1
$ sinfo -l -O Nodes
! sinfo: fatal: Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.
? 1
# A row without nodes.
$ sinfo -h -p gpu -t down -o '%P|%t|%u|%U|%E|%H|%c|%z|%m|%C|%F|%f|%G|%w|%n|%O|%e|%v|%i'
  gpu|n/a|root|root(0)|none|Unknown|0|0:0:0|0|0/0/0/0|0/0/0/0|(null)|(null)|0||0.00|0|N/A|
$ sinfo -h -p gpu -t down -O Partition:5,AllocMem:3,GresUsed:8,Comment:8,StateComplete:5,Port:
  gpu  0  (null)  (null)  n/a  0
# With -e, the CPUs' states split rows by size.
$ sinfo -h -e -o '%t %C' | sort
  alloc 4/0/0/4
  idle 0/16/0/16
  idle 0/4/0/4
# More sort keys.
$ sinfo -h -S s,P -o '%P %s'
  debug 1
  batch* 1-infinite
  gpu 1-infinite
$ admin scontrol update nodename=gpu2 state=drain reason=fan
$ sinfo -h -N -p gpu -S -u -o '%N %E'
  gpu1 none
  gpu2 fan
$ sinfo -h -N -p gpu -S -n -o %n
  gpu2
  gpu1
$ sinfo -h -S '-#P' -s
  batch*       up 2-00:00:00          1/1/0/2 node[1-2]
  debug        up      30:00          1/1/0/2 node[1-2]
  gpu          up   infinite          0/1/1/2 gpu[1-2]
$ sinfo -h -t '~drain&~alloc' -o %N; sinfo -h -t all -o %N; sinfo -h -t dr,al -o %N
  gpu1,node1
  gpu[1-2],node[1-2]
  gpu2,node2
$ sinfo -p gpu -o %all | head -1
  AVAIL|ACTIVE_FEATURES|CPUS|TMP_DISK|FREE_MEM|AVAIL_FEATURES|GROUPS|OVERSUBSCRIBE|RESERVATION|TIMELIMIT|MEMORY|HOSTNAMES|NODE_ADDR|PRIO_TIER|ROOT|JOB_SIZE|STATE|USER|VERSION|WEIGHT|S:C:T|NODES(A/I) |MAX_CPUS_PER_NODE |CPUS(A/I/O/T) |NODES |REASON |NODES(A/I/O/T) |GRES |TIMESTAMP |PRIO_JOB_FACTOR |DEFAULTTIME |PREEMPT_MODE |NODELIST |CPU_LOAD |PARTITION |PARTITION |ALLOCNODES |STATE |USER |CLUSTER |SOCKETS |CORES |THREADS 
$ sinfo --helpformat; sinfo --helpFormat; sinfo --helpstate | head -3
  %S    %a    %V    %Y    %c    %O    %C    %L    
  %d    %f    %b    %e    %G    %G    %g    %B    
  %m    %o    %A    %F    %n    %N    %D    %h    
  %P    %R    %M    %I    %p    %E    %i    %r    
  %s    %X    %z    %t    %T    %Z    %l    %H    
  %u    %U    %v    %w    
  AllocMem            AllocNodes          Available           Cluster             
  Comment             Cores               CPUs                CPUsLoad            
  CPUsState           DefaultTime         Disk                Extra               
  Features            features_act        FreeMem             Gres                
  GresUsed            Groups              MaxCPUsPerNode      Memory              
  NodeAddr            NodeAI              NodeAIOT            NodeHost            
  NodeList            Nodes               OverSubscribe       Partition           
  PartitionName       Port                PreemptMode         PriorityJobFactor   
  PriorityTier        Reason              Reservation         Root                
  Size                Sockets             SocketCoreThread    StateCompact        
  StateComplete       StateLong           Threads             Time                
  TimeStamp           User                UserLong            Version             
  Weight              
  unknown
  down
  idle
$ sinfo -i 0
! sinfo: error: Error: invalid entry for --iterate=0
? 1
$ sinfo -n 'n['
! sinfo: error: 'n[' invalid entry for --nodes
? 1
$ sinfo -M nowhere
! sinfo: error: No cluster 'nowhere' known by database.
! sinfo: error: 'nowhere' can't be reached now, or it is an invalid entry for --cluster.  Use 'sacctmgr list clusters' to see available clusters.
! sinfo: fatal: Could not get cluster information
? 1
# Wide names widen the ready-made columns, and a hidden partition needs -a or -p.
$ admin scontrol create partitionname=a_very_long_name nodes=node1 maxtime=5; admin scontrol create partitionname=empty; admin scontrol create partitionname=secret hidden=yes nodes=node1
$ sinfo
  PARTITION        AVAIL  TIMELIMIT  NODES  STATE NODELIST
  batch*              up 2-00:00:00      1  alloc node2
  batch*              up 2-00:00:00      1   idle node1
  debug               up      30:00      1  alloc node2
  debug               up      30:00      1   idle node1
  gpu                 up   infinite      1  drain gpu2
  gpu                 up   infinite      1   idle gpu1
  a_very_long_name    up       5:00      1   idle node1
  empty               up   infinite      0    n/a 
$ sinfo -a -h -o %R; sinfo -h -p secret; SINFO_ALL=1 sinfo -h -o %R | wc -l
  batch
  debug
  gpu
  a_very_long_name
  empty
  secret
  secret       up   infinite      1   idle node1
  6
