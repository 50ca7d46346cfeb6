# Every option of every command. An empty prefix is ambiguous between all the long ones.
$ long() { $1 --=x 2>&1 | head -n 1 | grep -oP "(?<= '--)[a-zA-Z][^']*" | LC_ALL=C sort -u | xargs -n 10; }
$ short() { local l; for l in {a..z} {A..Z}; do $1 -$l --bogus --bogus 2>&1 </dev/null | grep -q 'invalid option' || printf $l; done; echo; }
$ long sbatch; short sbatch
$ long salloc; short salloc
$ long srun; short srun
$ long sattach; short sattach
$ long sbcast; short sbcast
$ long squeue; short squeue
$ long sinfo; short sinfo
$ long sacct; short sacct
$ long sstat; short sstat
$ long scancel; short scancel
$ long scontrol; short scontrol
$ long sacctmgr; short sacctmgr
$ long sshare; short sshare
$ long sprio; short sprio
$ long sreport; short sreport
