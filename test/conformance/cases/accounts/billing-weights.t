# A partition's weights price a job, and limits on billing count that price.
$ admin scontrol update partition=gpu TRESBillingWeights=CPU=0.5,Mem=1G,GRES/gpu=10; scontrol show partition gpu | grep Weights
     TRESBillingWeights=CPU=0.5,Mem=1G,GRES/gpu=10
$ admin sacctmgr -i modify qos high set MaxTRESPerUser=billing=30 MaxTRESPerJob=billing=25 >/dev/null; eventually 'sacctmgr -nP show qos high | grep billing=30'
$ for i in 1 2; do sbatch -Q -p gpu -q high -c2 --mem=6G -G1 --wrap 'gate g'; done; await 1 RUNNING; reason 2 QOSMaxBillingPerUser
$ sbatch -Q -p gpu -q high -G3 --wrap true; reason 3 QOSMaxBillingPerJob; squeue -h -S i -O JobID:2,tres-alloc:0; scancel 3
  1 cpu=2,mem=6G,node=1,billing=17,gres/gpu=1
  2 cpu=2,mem=6G,node=1,billing=17,gres/gpu=1
  3 cpu=1,mem=500M,node=1,billing=30,gres/gpu=3
$ touch g; settle; sacct -nXP -j 1,2 -o alloctres
  billing=17,cpu=2,gres/gpu=1,mem=6G,node=1
  billing=17,cpu=2,gres/gpu=1,mem=6G,node=1
