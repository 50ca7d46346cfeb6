# The order of keys and the spelling of JSON and YAML.
$ sbatch -Q -J 'a/b "c"' --wrap 'srun gate go'; eventually 'squeue -s | grep -F 1.0'
$ squeue --json | sed -n '1,10p' | sed -E 's/[0-9]{10}/EPOCH/'; squeue --json | grep '^      "name"'
  {
    "jobs": [
      {
        "account": "physics",
        "accrue_time": {
          "set": true,
          "infinite": false,
          "number": EPOCH
        },
        "admin_comment": "",
        "name": "a\/b \"c\"",
        "name": "",
$ squeue --yaml | sed -n '1,10p' | sed -E 's/[0-9]{10}/EPOCH/'; squeue --yaml | tail -n 3
  %YAML 1.1
  --- !!map
  !!str jobs: !!seq
  - !!map
    !!str account: !!str physics
    !!str accrue_time: !!map
      !!str set: !!bool true
      !!str infinite: !!bool false
      !!str number: !!int EPOCH
    !!str admin_comment: !!str
  !!str warnings: !!seq []
  ...
  
$ keys() { python3 -c 'import json, sys; print(*json.load(sys.stdin)[sys.argv[1]][0])' $1 | fold -s -w 150; }
$ squeue --json | keys jobs
  account accrue_time admin_comment allocating_node array_job_id array_task_id array_max_tasks array_task_string association_id batch_features 
  batch_flag batch_host flags burst_buffer burst_buffer_state cluster cluster_features command comment container container_id container_type contiguous 
  core_spec thread_spec cores_per_socket billable_tres cpus_per_task cpu_frequency_minimum cpu_frequency_maximum cpu_frequency_governor cpus_per_tres 
  cron deadline delay_boot dependency derived_exit_code eligible_time end_time excluded_nodes exit_code extra failed_node features federation_origin 
  federation_siblings_active federation_siblings_viable gres_detail group_id group_name het_job_id het_job_id_set het_job_offset job_id job_resources 
  job_size_str job_state last_sched_evaluation licenses licenses_allocated mail_type mail_user max_cpus max_nodes mcs_label memory_per_tres 
  memory_update_delay memory_update_margin name network nodes nice tasks_per_core tasks_per_tres tasks_per_node tasks_per_socket tasks_per_board cpus 
  node_count tasks partition prefer memory_per_cpu memory_per_node minimum_cpus_per_node minimum_tmp_disk_per_node preempt_time preemptable_time 
  pre_sus_time hold priority priority_by_partition profile qos reboot required_nodes required_switches requeue resize_time restart_cnt resv_name 
  scheduled_nodes segment_size selinux_context shared step_id sockets_per_board sockets_per_node start_time state_description state_reason 
  standard_input standard_output standard_error stdin_expanded stdout_expanded stderr_expanded submit_time submit_line suspend_time system_comment 
  time_limit time_minimum threads_per_core tres_bind tres_freq tres_per_job tres_per_node tres_per_socket tres_per_task tres_req_str tres_alloc_str 
  user_id user_name maximum_switch_wait_time wckey current_working_directory
$ squeue -s --json | keys steps
  array cluster container container_id container_type cpu tres name network nodes number_cpus number_tasks partition reserved_ports time srun state 
  sluid id stderr stdin stdout stdin_expanded stdout_expanded stderr_expanded submit_line task user
$ eventually 'sacct -n | grep RUNNING'; sacct --json | keys jobs
  account comment allocation_nodes array association block cluster constraints container sluid derived_exit_code time exclusive exit_code extra 
  failed_node flags group het job_id name licenses mcs nodes oversubscribe partition hold priority qos qosreq required kill_request_user restart_cnt 
  reservation script segment_size original_sluid stdin_expanded stdout_expanded stderr_expanded stdout stderr stdin state steps submit_line tres 
  used_gres user wckey working_directory
$ squeue --only-job-state --json | sed -n '1,9p'
  {
    "jobs": [
      {
        "job_id": "1",
        "state": [
          "RUNNING"
        ]
      }
    ],
$ squeue --json -j 99
! slurm_load_jobs error: Invalid job id specified
? 1
