$ each() { python3 -c 'import json, sys; [print(eval(sys.argv[1])) for j in json.load(sys.stdin)["jobs"]]' "$1"; }
$ sbatch -Q -b 2099-01-01 --wrap true
$ sbatch -Q -b 2099-01-01 -A chem -p gpu -q high --mem 1G -n 2 --gres gpu:1 --gres-flags enforce-binding --mail-type ALL,TIME_LIMIT_80 --cpu-freq high --wrap true
$ sbatch -Q -d singleton -J wrap -p batch,debug -t 5 --wrap true; reason 3 Dependency
# Two of the flags depend on which of the scheduler's passes has met the job.
$ squeue --json | each '[f for f in j["flags"] if f not in ("DEPENDENT", "BACKFILL_ATTEMPTED")]'
  ['USING_DEFAULT_ACCOUNT', 'USING_DEFAULT_PARTITION', 'USING_DEFAULT_QOS', 'USING_DEFAULT_WCKEY', 'PARTITION_ASSIGNED']
  ['GRES_BINDING_ENFORCED', 'EXACT_TASK_COUNT_REQUESTED', 'EXACT_MEMORY_REQUESTED', 'USING_DEFAULT_WCKEY', 'JOB_IMPLICIT_MAX_NODES']
  ['USING_DEFAULT_ACCOUNT', 'USING_DEFAULT_QOS', 'USING_DEFAULT_WCKEY']
$ squeue --json | each 'j["mail_type"], j["priority_by_partition"], j["cpu_frequency_maximum"]["number"], j["cpu_frequency_governor"]["number"]'
  ([], [], 0, 0)
  (['BEGIN', 'END', 'FAIL', 'REQUEUE', 'TIME=80%', 'STAGE_OUT', 'INVALID_DEPENDENCY'], [], 2147483651, 2155872256)
  ([], [{'partition': 'batch', 'priority': 1}, {'partition': 'debug', 'priority': 1}], 0, 0)
$ squeue --json -j 2 | each 'j["end_time"]["number"] - j["start_time"]["number"]'
  4294967236
# A task takes over its array's place in the list.
$ scancel 1 2 3; sbatch -Q -a 1-4%2 --wrap 'gate go'; eventually '[ $(squeue -h -t R | wc -l) = 2 ]'
$ squeue --json | each 'j["job_id"]' | xargs; squeue --json --only-job-state | each 'j["job_id"]' | xargs
  5 6 4
  1 2 3 5_1 6_2 4_3 4_4
$ squeue --json -j 4 | each 'j["job_id"]' | xargs
  4 6 5
$ squeue -j 4 --json | python3 -c 'import json, sys; print(json.load(sys.stdin)["meta"]["command"])'
  ['squeue', '-j', '--json', '4']
$ squeue --json=v9
! squeue: error: load_plugins: unable to find plugin: data_parser/v9
! squeue: error: data_parser_g_new: failure loading plugins: Plugin has invalid format or unable to be loaded
! squeue: error: application/json output not supported by data_parser/v0.0.45
? 1
