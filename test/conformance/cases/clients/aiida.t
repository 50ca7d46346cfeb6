# AiiDA submits a script with many directives.
$ cat >_aiidasubmit.sh <<'END'
> #!/bin/bash
> #SBATCH --no-requeue
> #SBATCH --job-name="aiida-42"
> #SBATCH --get-user-env
> #SBATCH --output=_scheduler-stdout.txt
> #SBATCH --error=_scheduler-stderr.txt
> #SBATCH --partition=batch
> #SBATCH --account=chem
> #SBATCH --nice=10
> #SBATCH --nodes=1
> #SBATCH --ntasks-per-node=2
> #SBATCH --time=00:30:00
> #SBATCH --mem=1000
> srun -n 2 echo computed >aiida.out
> gate go
> END
$ sbatch '_aiidasubmit.sh'; await 1 RUNNING; sbatch -H _aiidasubmit.sh
  Submitted batch job 1
  Submitted batch job 2
$ format='%i^^^%t^^^%r^^^%B^^^%u^^^%D^^^%C^^^%R^^^%P^^^%l^^^%M^^^%S^^^%j^^^%V'
$ poll() { SLURM_TIME_FORMAT=standard squeue --noheader -o "$format" "$@" | sed -E 's/\^[0-9]:[0-9]{2}\^/^m:ss^/' | sort; }
$ poll -u$USER
  1^^^R^^^None^^^node1^^^<user>^^^1^^^2^^^node1^^^batch^^^30:00^^^m:ss^^^YYYY-MM-DDThh:mm:ss^^^aiida-42^^^YYYY-MM-DDThh:mm:ss
  2^^^PD^^^JobHeldUser^^^n/a^^^<user>^^^1^^^2^^^(JobHeldUser)^^^batch^^^30:00^^^m:ss^^^N/A^^^aiida-42^^^YYYY-MM-DDThh:mm:ss
# A single id is sent twice, so that an unknown one is no error.
$ poll --jobs=1,1
  1^^^R^^^None^^^node1^^^<user>^^^1^^^2^^^node1^^^batch^^^30:00^^^m:ss^^^YYYY-MM-DDThh:mm:ss^^^aiida-42^^^YYYY-MM-DDThh:mm:ss
$ poll --jobs=99,99
$ scancel 2; touch go; settle; cat aiida.out _scheduler-std*.txt
  computed
  computed
# It asks for every field that sacct says it has.
$ sacct --format="$(sacct --helpformat | xargs | tr ' ' ,)" --parsable --jobs=1 >details
$ awk -F'|' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; fields = NF } { print $at["JobID"], $at["State"], NF == fields }' details
  JobID State 1
  1 COMPLETED 1
  1.batch COMPLETED 1
  1.0 COMPLETED 1
