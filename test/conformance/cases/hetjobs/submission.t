# A component stays off the nodes that the others name, and only the first sends mail.
$ sbatch -Q -H -w node1 --mail-type=END : -w node2 --mail-type=FAIL : -p gpu -x gpu1 --wrap true
$ for id in 1+0 1+1 1+2; do scontrol show job $id | grep -oE 'ExcNodeList=.*|MailType=.*'; done
  ExcNodeList=gpu1,node2
  MailType=END
  ExcNodeList=gpu1,node1
  ExcNodeList=gpu1,node[1-2]
$ sbatch -H -w node1 : -w node1 --wrap true
! sbatch: error: Batch job submission failed: Invalid node name specified
? 1

# The components before one that is refused have used their ids.
$ sbatch -H -n1 : -n1 : -p nope --wrap true
! sbatch: error: invalid partition specified: nope
! sbatch: error: Batch job submission failed: Invalid partition name specified
? 1
$ sbatch -H --wrap true
  Submitted batch job 6

# Only the first may ask for licences. Unknown features and nodes are found before any id is used.
$ sbatch -H -n1 : -L matlab --wrap true
! sbatch: error: 1: license request allowed only on leader job
! sbatch: error: Batch job submission failed: Invalid license specification
? 1
$ sbatch -H -n1 : -C nope --wrap true; sbatch -H -n1 : -w nope --wrap true
! sbatch: error: Batch job submission failed: Invalid feature specification
! sbatch: error: Batch job submission failed: Invalid node name specified
? 1
$ sbatch -H --wrap true
  Submitted batch job 7
