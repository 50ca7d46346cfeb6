# SLOOP_MODULES keeps a module system of the host's out of this.
$ export SLOOP_MODULES=stand-in; job() { printf '#!%s\n%s\n' "$1" "$2" | sbatch -Q -W -o out; cat out; }

# With no modules, any can be loaded, and the job is told once that none was.
$ job '/bin/bash -eu' 'module purge; module load gcc/12 cuda; ml python; module swap gcc gcc/13; module list'
  sloop: this machine has no module system, so module commands load nothing.
  Currently Loaded Modules:
    1) cuda
    2) python
    3) gcc/13
$ scontrol show job 1 | grep -c 'SystemComment=.*no module system'
  1
$ for shell in /bin/sh '/bin/bash -l' '/usr/bin/env bash'; do job "$shell" 'module load a && module is-loaded a && echo loaded' | tail -n 1; done
  loaded
  loaded
  loaded
$ job '/usr/bin/env python3' 'import os; print(os.system("module load a"))' | tail -n 1
  0
$ SLOOP_STRICT=1 job /bin/bash 'module load a || echo refused'
  module: error: this machine has no module system, and SLOOP_STRICT is set
  refused

# Once the cluster lists its modules, they act, and no other loads.
$ cat >$SLOOP_CONF <<'END'
> [modules."tool/1.9"]
> prepend = { TOOL_PATH = ["/old"] }
> [modules."tool/1.10"]
> prepend = { TOOL_PATH = ["/new", "/shared"] }
> set = { TOOL_NOTE = "it's $(new)" }
> END
$ scontrol reconfigure; export TOOL_PATH=/mine
$ job /bin/sh 'module load tool; echo "$TOOL_PATH $TOOL_NOTE"; ml tool/1.9; echo "$TOOL_PATH ${TOOL_NOTE-unset}"; ml -tool; echo $TOOL_PATH'
  /new:/shared:/mine it's $(new)
  /old:/mine unset
  /mine
$ job '/bin/bash -e' 'module avail; srun bash -c "module load tool; echo \$TOOL_PATH"; module load tool absent; echo not reached'
  tool/1.9
  tool/1.10
  /new:/shared:/mine
  module: error: The following module(s) are unknown: "absent" (module avail lists them all)
