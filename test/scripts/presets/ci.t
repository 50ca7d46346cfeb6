# The preset ci has the names of a Slurm container.
$ sloop init --force ci >/dev/null; sinfo -o '%P %N %c'
  PARTITION NODELIST CPUS
  normal* c[1-2] 8
# A job may use more memory than it asked for, and so may a step. That is measured.
$ hog="awk 'BEGIN { s = \"x\"; while (length(s) < 100000000) s = s s; system(\"sleep 1\") }'"
$ sbatch -Q -W --mem=5 --wrap "$hog && srun --mem=1 $hog"; sacct -nP -j 1.batch,1.0 -o State,MaxRSS --units=M | awk -F'|' '{ print $1, ($2 + 0 > 100) }'
  COMPLETED 1
  COMPLETED 1
# A run waits for a job that has yet to be noticed.
$ sloop run -q -c ci -- sbatch -Q -o ran --wrap 'echo $SLURMD_NODENAME'; cat ran
  c1
# It takes the options of a distribution's Slurm, and serves every version of the REST API all the same.
$ sloop run -q -c ci -- sbatch -Q -o /dev/null --get-user-env=L --wrap true
$ rest_server; rest GET slurm/partitions '' '.meta.plugin.data_parser, .partitions[].name'; rest POST slurmdb/accounts '{"accounts": [{"name": "new"}]}'
  200 "data_parser/v0.0.45"
  "normal"
  200 
