# An account that has used the cluster falls behind one that has not.
$ configure() { printf '%s\n' "$@" '[host]' 'cpus = 1' '[[accounts]]' 'name = "greedy"' '[[accounts]]' 'name = "modest"' >$SLOOP_CONF; }
$ configure '[priority]' 'fair_share_weight = 1000'
$ race() { rm -f order go; sbatch -Q -A greedy --wrap 'touch order; gate go'; eventually '[ -e order ]'
>   for options in "$@"; do sbatch -Q $options --wrap "echo $options >>order"; done; touch go; settle; cat order; }
$ srun -A greedy sleep 0.1; race '-A greedy' '-A modest'
  -A modest
  -A greedy

# FIFO keeps the order of submission.
$ configure '[priority]' 'type = "fifo"' 'fair_share_weight = 1000'
$ race '-A greedy' '-A modest'
  -A greedy
  -A modest

# A waiting job gains priority with age.
$ configure '[cluster]' 'time_scale = 600' '[priority]' 'age_weight = 1000' 'max_age = "00:05:00"'
$ rm go; sbatch -Q --wrap 'gate go'; id=$(sbatch --parsable --wrap true)
$ eventually "[ \$(sprio -h -j $id -o %A) = 1000 ]"; touch go; settle
