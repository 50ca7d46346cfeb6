# sloop init --site drafts a profile at the top of the repository, and replaces nothing.
$ mkdir -p .git jobs; printf '#!/bin/bash\n#SBATCH -p long\nsource activate md\ncd $WORK\nsrun -n 1 gmx_site mdrun $NSTEPS\n' >jobs/md.sh
$ sloop init --site jobs/md.sh; grep 'md.sh\|WORK' sloop.toml
  Wrote <dir>/sloop.toml. Look it over, and commit it.
  # NSTEPS = ""  # jobs/md.sh:5
  WORK = "/site/work"  # jobs/md.sh:4
  "/site/work" = ""  # $WORK
  # md = "md"  # jobs/md.sh:3
  # gmx_site = "true"  # jobs/md.sh:5
$ echo 'cluster = "small.toml"' >sloop.toml; sloop init --site jobs/md.sh; sloop init --force --site jobs/md.sh; cat sloop.toml
  cluster = "small.toml"
! sloop init: error: <dir>/sloop.toml exists, and is left as it is: --output=- prints the draft
! sloop init: error: --site never replaces a file: --output=- prints the draft

# sloop check takes its cluster, unless told another.
$ printf '[[nodes]]\nnames = "n1"\ncpus = 1\nmemory = "1G"\n' >small.toml; sloop check jobs/md.sh | head -n 1
  jobs/md.sh:2: error: Invalid partition name specified: ...
$ : >open.toml; sloop check --cluster open.toml jobs/md.sh

# A second --force keeps the first backup.
$ echo '# one' >c.toml; sloop init -f -o c.toml fifo; sloop init -f -o c.toml fifo; cat c.toml.bak; ls c.toml*
  Wrote c.toml
  Wrote c.toml
  # one
  c.toml
  c.toml.bak
  c.toml.bak2
