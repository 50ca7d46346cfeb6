# Triggers are checked, listed and cleared.
$ printf '#!/bin/sh\n' >prog; chmod +x prog; P=$PWD/prog
$ list() { strigger --get "$@" | sed -E "s/ (root|$(id -un)) +(PERM)? *\/.*prog/ admin \2 prog/"; }
$ strigger; strigger --set --get; strigger --set; strigger --clear; strigger --set --down; strigger --get --fini; strigger --get
! strigger: error: You must use exactly one of the following options: --set, --get or --clear
! strigger: error: You must use exactly one of the following options: --set, --get or --clear
! strigger: error: You must specify a trigger
! strigger: error: You must specify a --id, --jobid, or --user to clear
! strigger: error: You must specify a --program value
! strigger: error: You must specify a --jobid value
$ for program in prog /absent /; do strigger --set --down -p $program; done
! strigger: error: The --program value must start with "/"
! strigger: error: Invalid --program value, file not found
! strigger: error: Invalid --program value, not regular file
? 1
$ for words in '-f' '-f -j x' '-f -j 0' '-f -j 9' '-d --node=absent' '-d --flags=x' '-d -o 32001' '-d --user=absent'; do admin strigger --set $words -p $P; done
! strigger: error: You must specify a --jobid value
! strigger: error: Invalid jobid x
! strigger: error: Invalid jobid 0
! slurm_set_trigger: Invalid job id specified
! slurm_set_trigger: Invalid node name specified
! strigger: error: Invalid flags x
! strigger: error: The --offset parameter must be between +/-32000
! strigger: error: Invalid user absent
? 1
$ sbatch -QH --wrap true; sbatch -QW --wrap true; await 2 COMPLETED; admin strigger --set -f -j 2 -p $P
! slurm_set_trigger: Job/step already completing or completed
? 1
$ admin strigger --set -v -d -p $P; admin strigger --set -d -p $P; admin strigger --set -d --flags=perm -p $P
! strigger: trigger set
! slurm_set_trigger: Duplicate event trigger
$ admin strigger --set -j 1 -f -p "$P one two"
$ for words in '-j 1 -t -o -20' '-j 1 -f -t --flags=PERM' '--node=node[1-2] -D -o 5' --draining -u -F -R --burst_buffer -a -g -H '-a -g'; do admin strigger --set $words -p $P; done
$ list
  TRIG_ID RES_TYPE   RES_ID TYPE                                OFFSET USER     FLAGS PROGRAM
        1 node            * down                                     0 admin  prog
        2 node            * down                                     0 admin PERM prog
        3 job             1 fini                                     0 admin  prog one two
        4 job             1 time                                   -20 admin  prog
        5 job             1 unknown                                  0 admin PERM prog
        6 node      node[1-2] drained                                  5 admin  prog
        7 node            * draining                                 0 admin  prog
        8 node            * up                                       0 admin  prog
        9 node            * fail                                     0 admin  prog
       10 node            * resume                                   0 admin  prog
       11 other      (null) burst_buffer                             0 admin  prog
       12 slurmctld       * primary_slurmctld_failure                0 admin  prog
       13 slurmdbd        * primary_slurmdbd_failure                 0 admin  prog
       14 database        * primary_database_resumed_operation       0 admin  prog
       15 slurmdbd        * unknown                                  0 admin  prog
$ list -N -d; list -N -j 1; list -N -i 5; list -N -i 99; list -N --node | wc -l
        1 node            * down                                     0 admin  prog
        2 node            * down                                     0 admin PERM prog
        3 job             1 fini                                     0 admin  prog one two
        4 job             1 time                                   -20 admin  prog
        5 job             1 unknown                                  0 admin PERM prog
        5 job             1 unknown                                  0 admin PERM prog
  7
$ admin strigger --clear -v -i 1; admin strigger --clear -i 1; admin strigger --clear -Q -i 1; admin strigger --clear -v -j 1; list -N | wc -l
  11
! strigger: trigger 1 cleared
! slurm_clear_trigger: No such process
! strigger: triggers for job 1 cleared
$ admin strigger --clear --user=$(admin id -un); list
