# A correct script gets no finding, and checking starts no dispatcher.
$ printf '#!/bin/bash\n#SBATCH -p site -A lab -c 64 --mem=200G --gres=gpu:4\npython train.py\n' >good.sh
$ sloop check good.sh; test -e "$SLOOP_SPOOL/socket" || echo no dispatcher
  no dispatcher

# Each finding has its file, its line and a fix.
$ printf '#!/bin/bash\n#SBATCH --mem=16\n#SBATCH --walltime=5\nset -e\n#SBATCH -c 2\n' >bad.sh
$ sloop check good.sh bad.sh
  bad.sh:2: warning: --mem=16 is 16 megabytes [memory-unit]
    fix: write 16G for gigabytes, or 16M if you mean it
  bad.sh:3: error: unrecognized option '--walltime=5' [option]
    fix: write --time
  bad.sh:5: warning: directives from here on are ignored, as they follow the command on line 4 [late-directive]
    fix: move them above that line
? 1
$ sloop check --json good.sh; printf '#!/bin/sh\r\n' | sloop check --json -
  []
  [
    {
      "file": "-",
      "line": 1,
      "severity": "error",
      "rule": "line-ends",
      "message": "lines end as on Windows (CRLF)",
      "fix": "save the file with Unix (LF) line ends, or run dos2unix on it"
    }
  ]
? 1

# A described cluster has names and sizes to check, whether it is named or is the current one.
$ printf '[[nodes]]\nnames = "n1"\ncpus = 4\nmemory = "8G"\n[[partitions]]\nname = "short"\nnodes = "n1"\ndefault = true\n' >site.toml
$ sloop check --cluster site.toml good.sh
  good.sh:2: error: Invalid partition name specified: invalid partition specified: site [cluster]
    fix: choose among short
? 1
$ cp site.toml "$SLOOP_CONF"; printf '#!/bin/sh\n#SBATCH -p long\n' | sloop check -
  -:2: error: Invalid partition name specified: invalid partition specified: long [cluster]
    fix: choose among short
? 1

# A file that cannot be read is trouble, and the others are still checked.
$ sloop check missing.sh - <<<'echo hi'
  -:1: error: the script does not begin with #! [shebang]
    fix: make #!/bin/bash its first line
! sloop check: error: open missing.sh: no such file or directory
? 2

# The threshold decides what is reported, and so the status.
$ printf '#!/bin/bash\n#SBATCH -N1 -n4\n./fit | tee log\n' >fit.sh
$ sloop check --severity=error fit.sh
$ sloop check --severity=note fit.sh | grep -v fix:
  fit.sh:2: note: the job has 4 tasks, but its commands run only once, on one node [no-launcher]
  fit.sh:3: warning: a pipeline's status is that of tee, so a failure of fit goes unseen [hidden-failure]
$ sloop check --severity=grave fit.sh
! sloop check: error: --severity takes error, warning or note, not "grave"
? 2
