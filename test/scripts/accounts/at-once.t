# A change made while another administrator is being asked is kept.
$ sacctmgr -i add account physics >/dev/null; mkfifo answer
$ sacctmgr modify account physics set MaxJobs=5 <answer >asked & exec 3>answer
$ eventually 'grep -q commit asked'; sacctmgr -i modify account physics set GrpJobs=7 >/dev/null; echo y >&3; exec 3>&-; wait
$ sacctmgr -nP show assoc account=physics format=grpjobs,maxjobs
  7|5
# A yes is good only for what was shown.
$ sacctmgr delete account where organization=physics <answer >asked & exec 3>answer
$ eventually 'grep -q commit asked'; sacctmgr -i add account optics organization=physics >/dev/null; printf 'y\nn\n' >&3; exec 3>&-; wait
$ grep -v '^(N/y)' asked; sacctmgr -nP show account physics,optics format=account
   Deleting accounts...
    physics
  Would you like to commit changes? (You have 30 seconds to decide)
   The accounts have changed since you were asked.
   Deleting accounts...
    optics
    physics
  Would you like to commit changes? (You have 30 seconds to decide)
   Changes Discarded
  optics
  physics
