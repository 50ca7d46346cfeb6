# The keys that each data parser has lost or gained, against the one after it.
$ cat >keys.py <<'END'
> import json, sys
> def keys(value, path):
>     if isinstance(value, dict) and value and "infinite" not in value:
>         return {key for name in value for key in keys(value[name], path + [name])}
>     if isinstance(value, list) and value:
>         return {key for item in value for key in keys(item, path)}
>     return {".".join(path[1:])}
> older, newer = (keys({k: v for k, v in json.load(open(name)).items() if k != "warnings"}, []) for name in sys.argv[1:])
> print(" ", *sorted(["+" + key for key in older - newer] + ["-" + key for key in newer - older]))
> END
$ versions() { for v in 2 3 4 5; do $1 --json=v0.0.4$v $2 >$v.json; done; for v in 4 3 2; do python3 keys.py $v.json $((v + 1)).json; done; }
$ sbatch -Q --wrap 'srun gate go'; eventually 'sacct -nP -j 1.0 -o State | grep RUNNING'
$ versions squeue
    +power.flags -container_type -memory_update_delay -memory_update_margin
    -step_id.job_id -step_id.sluid -step_id.step_het_component -step_id.step_id -submit_line
    -licenses_allocated -segment_size -stderr_expanded -stdin_expanded -stdout_expanded
$ grep standard_output 2.json 3.json | sed 's|\\/.*\\/|DIR/|'; grep '"data_parser"' 2.json
  2.json:      "standard_output": "DIR/slurm-1.out",
  3.json:      "standard_output": "slurm-%j.out",
        "data_parser": "data_parser\/v0.0.42",
$ versions squeue -s
    -container_type -sluid
   
    -stderr -stderr_expanded -stdin -stdin_expanded -stdout -stdout_expanded
$ versions sacct
    +steps.pid -exclusive -original_sluid -oversubscribe -sluid -steps.submit_line
   
    -reservation.requested -segment_size -steps.step.stderr -steps.step.stderr_expanded -steps.step.stdin -steps.step.stdin_expanded -steps.step.stdout -steps.step.stdout_expanded -steps.time.limit
$ versions sinfo
    +reason.user -partition.flags -partition.partition.exclusive -partition.partition.oversubscribe -partition.preempt_mode -reason_set_by_user
   
    -partition.topology
$ versions scontrol 'show node node1'
    +external_sensors +power +tres_weighted -suspend_time
   
    -cert_flags -tls_cert_last_renewal -topology
$ versions scontrol 'show partition debug'
    -flags -partition.exclusive -partition.oversubscribe -preempt_mode
   
    -topology
$ versions scontrol 'show licenses'
   
    -Nodes
   
$ versions scontrol ping
    +mode +pinged -status
   
   
