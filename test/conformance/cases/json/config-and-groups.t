$ value() { python3 -c 'import json, sys; d = json.load(sys.stdin); print(eval(sys.argv[1]))' "$1"; }
# The settings have types.
$ scontrol show config --json | value 'list(d), len(d["slurm_conf"]), list(d["slurm_conf_meta"])'
  (['slurm_conf', 'slurm_conf_meta', 'meta', 'errors', 'warnings'], 220, ['LastUpdate', 'BOOT_TIME', 'ClusterId', 'HashValue', 'NEXT_JOB_ID', 'SLURM_CONF', 'SLURM_VERSION'])
$ scontrol show config --json | value '[d["slurm_conf"][k] for k in "ClusterName MaxArraySize KillWait DefMemPerCPU Licenses GresTypes JobRequeue PreemptMode PriorityWeightQOS Prolog".split()]'
  ['lab', 10001, 3, {'set': True, 'infinite': False, 'number': 500}, ['matlab:2'], ['gpu'], True, ['DISABLED'], 1000, []]
# sinfo's groups come in the order of its table.
$ groups() { sinfo --json "$@" | value '[(g["partition"]["name"], *g["nodes"]["nodes"]) for g in d["sinfo"]]'; }
$ admin scontrol update node=node2 state=drain reason=fan
$ groups; groups -N; groups -p debug -t idle
  [('batch', 'node2'), ('batch', 'node1'), ('debug', 'node2'), ('debug', 'node1'), ('gpu', 'gpu1'), ('gpu', 'gpu2')]
  [('gpu', 'gpu1'), ('gpu', 'gpu2'), ('batch', 'node1'), ('debug', 'node1'), ('batch', 'node2'), ('debug', 'node2')]
  [('debug', 'node2'), ('debug', 'node1')]
$ squeue -s --json | value '[w["description"] for w in d["warnings"]]'
  ['Zero steps to dump']
