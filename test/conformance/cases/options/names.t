# Every option of every command. An empty prefix is ambiguous between all the long ones.
$ long() { $1 --=x 2>&1 | head -n 1 | grep -oP "(?<= '--)[a-zA-Z][^']*" | LC_ALL=C sort -u | xargs -n 10; }
$ short() { local l; for l in {a..z} {A..Z}; do $1 -$l --bogus --bogus 2>&1 </dev/null | grep -q 'invalid option' || printf $l; done; echo; }
$ long sbatch; short sbatch
  account acctg-freq array autocomplete batch bb bbf begin chdir cluster
  cluster-constraint clusters comment consolidate-segments constraint container container-id container-type context contiguous
  core-spec cores-per-socket cpu-freq cpus-per-gpu cpus-per-task deadline delay-boot dependency distribution error
  exclude exclusive export export-file external extra extra-node-info get-user-env gid gpu-bind
  gpu-freq gpus gpus-per-node gpus-per-socket gpus-per-task gres gres-flags help hint hold
  ignore-pbs input job-name kill-on-invalid-dep licenses mail-type mail-user mcs-label mem mem-bind
  mem-per-cpu mem-per-gpu mem-update mincpus network nice no-kill no-requeue nodefile nodelist
  nodes ntasks ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket ntasks-per-tres oom-kill-step open-mode output
  overcommit oversubscribe parsable partition prefer priority profile propagate qos quiet
  reboot requeue reservation resources resv-ports segment signal sockets-per-node spread-job spread-segments
  stepmgr switches tasks-per-node test-only thread-spec threads-per-core time time-min tmp tres-bind
  tres-per-task uid usage use-min-nodes verbose version wait wait-all-nodes wckey wrap
  abcdehikmnopqstvwxABCDFGHJLMNOQSVW
$ long salloc; short salloc
  account acctg-freq autocomplete bb bbf begin bell chdir cluster cluster-constraint
  clusters comment consolidate-segments constraint container container-id container-type context contiguous core-spec
  cores-per-socket cpu-freq cpus-per-gpu cpus-per-task deadline delay-boot dependency distribution exclude exclusive
  extra extra-node-info gpu-bind gpu-freq gpus gpus-per-node gpus-per-socket gpus-per-task gres gres-flags
  help hint hold immediate job-name kill-command licenses mail-type mail-user mcs-label
  mem mem-bind mem-per-cpu mem-per-gpu mem-update mincpus network nice no-bell no-kill
  no-shell nodefile nodelist nodes ntasks ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket ntasks-per-tres
  oom-kill-step overcommit oversubscribe partition prefer priority profile qos quiet reboot
  reservation resources resv-ports segment signal sockets-per-node spread-job spread-segments stepmgr switches
  tasks-per-node thread-spec threads-per-core time time-min tmp tres-bind tres-per-task usage use-min-nodes
  verbose version wait-all-nodes wckey x11
  bcdhkmnpqstvwxABCDFGHIJKLMNOQSV
$ long srun; short srun
  accel-bind account acctg-freq async autocomplete bb bbf bcast bcast-exclude begin
  chdir cluster cluster-constraint clusters comment compress consolidate-segments constraint container container-id
  container-type context contiguous core-spec cores-per-socket cpu-bind cpu-freq cpu_bind cpus-per-gpu cpus-per-task
  deadline debugger-test delay-boot dependency disable-status distribution epilog error exact exclude
  exclusive export external-launcher extra extra-node-info gpu-bind gpu-freq gpus gpus-per-node gpus-per-socket
  gpus-per-task gres gres-flags help het-group hint hold ignore-signals immediate input
  interactive job-name jobid kill-on-bad-exit label licenses mail-type mail-user mcs-label mem
  mem-bind mem-per-cpu mem-per-gpu mem-update mincpus mpi msg-timeout multi-prog network nice
  no-allocate no-kill nodefile nodelist nodes ntasks ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket
  ntasks-per-tres oom-kill-step open-mode output overcommit overlap oversubscribe pack-group parsable partition
  prefer preserve-env priority profile prolog propagate pty qos quiet quit-on-interrupt
  reboot relative reservation resources resv-ports segment send-libs signal slurmd-debug sockets-per-node
  spread-job spread-segments stepmgr switches task-epilog task-prolog tasks-per-node test-only thread-spec threads
  threads-per-core time time-min tmp treewidth tres-bind tres-per-task unbuffered usage use-min-nodes
  verbose version wait wait-for-children wckey whole x11
  bcdehiklmnopqrstuvwxABCDEFGHIJKLMNOQSTVWXZ
$ long sattach; short sattach
  autocomplete debugger-test error-filter help input-filter label layout output-filter pty quiet
  usage verbose version
  hluvQV
$ long sbcast; short sbcast
  autocomplete compress exclude fanout force help jobid no-allocation nodelist preserve
  send-libs size timeout treewidth usage verbose version
  fjpstvwCFVZ
$ long squeue; short squeue
  Format accounts all array autocomplete cluster clusters expand-patterns federation format
  help helpFormat helpformat helpstate hide iterate jobs json licenses local
  long me name noconvert node nodelist nodes noheader notme only-job-state
  partitions priority qos reservation running-over running-under sib sibling sort start
  states steps usage user users verbose version yaml
  ahijlnopqrstuvwALMOPRSUV
$ long sinfo; short sinfo
  Format Node all autocomplete cluster clusters dead exact federation format
  future help helpFormat helpformat helpstate hide iterate json list-reasons local
  long noconvert nodes noheader partition reservation responding sort states summarize
  usage verbose version yaml
  adehilnoprstvFMNORSTV
$ long sacct; short sacct
  accounts allclusters allocations allusers array associations autocomplete batch-script brief cluster
  clusters completion constraints delimiter duplicates endtime env-vars expand-patterns federation fields
  file flags format gid group help help-fields helpformat helpreason helpstate
  jobs json local long name ncpus nnodes noconvert nodelist noheader
  parsable parsable2 partition qos reason starttime state timelimit-max timelimit-min truncate
  uid units usage use-local-uid user verbose version wckeys whole-hetjob yaml
  abcefghijklnopqrstuvxABCDEFIKLMNPRSTUVWX
$ long sstat; short sstat
  allsteps autocomplete fields format help helpformat jobs noconvert noheader parsable
  parsable2 pidformat usage verbose version
  aehijnopvPV
$ long scancel; short scancel
  account admin-comment autocomplete batch cluster clusters cron ctld full help
  hurry interactive jobname me name nodelist partition qos quiet reservation
  sibling signal state usage user verbose version wckey
  bcfinpqstuvwAHMQRV
$ long scontrol; short scontrol
  all autocomplete cluster clusters details federation future help hide json
  local oneliner quiet sibling uid usage verbose version yaml
  adhouvFMQV
$ long sacctmgr; short sacctmgr
  associations autocomplete help immediate json noheader oneliner parsable parsable2 quiet
  readonly usage verbose version yaml
  hinoprsvPQV
$ long sshare; short sshare
  Users accounts all autocomplete cluster clusters format help helpformat json
  long noheader parsable parsable2 partition usage users verbose version yaml
  aehlmnopuvAMPUV
$ long sprio; short sprio
  autocomplete cluster clusters federation format help helpformat jobs local long
  noheader norm partition sib sibling sort usage user users verbose
  version weights
  hjlnopuvwMSV
$ long sreport; short sreport
  all_clusters autocomplete cluster federation help immediate local noheader parsable parsable2
  quiet sort tres usage verbose version
  ahnpstvMPQTV
