# A mail program is called as mail(1) is, with the message on its standard input.
$ printf '#!/bin/sh\n{ printf "%%s\\n" "$@" "$SLURM_JOB_MAIL_TYPE $SLURM_JOB_EXIT_CODE2"; cat; } >%s/draft; mv %s/draft %s/sent\n' $PWD $PWD $PWD >send; chmod +x send
$ printf '[site]\nmail_program = "%s/send"\n' $PWD >$SLOOP_CONF
$ sbatch -Q -W -J '$(touch owned)' --mail-type=FAIL --mail-user='a@example.org; b' --wrap 'echo "~!touch owned" >&2; exit 2'; eventually '[ -e sent ]'; cat sent; ls
  -s
  Slurm Job_id=1 Name=$(touch owned) Failed, Run time 00:00:0..., FAILED, ExitCode 2
  a@example.org; b
  Failed 2:0
  The last lines of its standard error:
  
      ~!touch owned
  send
  sent
  slurm-1.out
# An address is never passed as an option.
$ rm sent; sbatch -Q -W --mail-type=END --mail-user=-Sdebug --wrap true; eventually "grep 'is no address' $SLOOP_SPOOL/log"; ls sent
! ls: cannot access 'sent': No such file or directory
? 2
