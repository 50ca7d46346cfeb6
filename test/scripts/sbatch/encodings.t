# At a terminal, sbatch names the faults of a script that an editor does not show.
$ typed() { script -qec "sbatch -H $1" /dev/null | tr -d '\r' | head -n 1; }
$ printf '\xef\xbb\xbf#!/bin/sh\n' >marked.sh; printf '\xff\xfe#\0!\0' >wide.sh; printf '#!/bin/sh\rtrue\r' >mac.sh
$ typed marked.sh; typed wide.sh; typed mac.sh
  sbatch: note: a byte order mark stands before the #!; save the script as UTF-8 "without BOM"
  sbatch: note: the script is UTF-16 text; save it as UTF-8
  sbatch: note: the script's lines end with CR alone, so it is one line; save it with Unix (LF) line ends

# Tools get only Slurm's words.
$ sbatch -H mac.sh
  Submitted batch job 2
