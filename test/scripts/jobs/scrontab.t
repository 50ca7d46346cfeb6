# Of commands that race, one table stands, with one job for its entry.
$ echo '@yearly true' >table; for i in 1 2 3 4 5 6; do scrontab table 2>/dev/null & done; wait; squeue -h | wc -l
  1
# So it does where the table was replaced during an edit.
$ printf '#!/bin/sh\nscrontab table; echo "@yearly date" >$1\n' >editor; EDITOR='sh editor' VISUAL= scrontab -e; squeue -h -o %j
  date
$ EDITOR=true VISUAL= scrontab -e
! scrontab: No modification made
# Old Macs' line ends are refused, and a byte order mark hides no directive from being disabled.
$ printf '#SCRON -t 5\r@yearly b\r' | scrontab - 2>&1 | head -n 1
  scrontab: error: line 1: lines end with a carriage return alone; save the table with Unix line ends
$ printf '\xef\xbb\xbf#SCRON -J first\n@yearly a\n' | scrontab -; scancel -n first; scrontab -l; scrontab -r
  #DISABLED: #SCRON -J first
  #DISABLED: @yearly a
