# What is wrong with the login node's options stops the run before its command.
$ echo hello >words; : >empty
$ for option in --ssh=http --ssh-key=missing --ssh-key=words --ssh-password-file=empty '--ssh --stub'; do sloop run $option -- echo ran; echo $?; done 2>&1
  sloop run: error: --ssh takes a port from 1 to 65535, not "http"
  2
  sloop run: error: --ssh-key: open missing: no such file or directory
  2
  sloop run: error: --ssh: words: line 1 is not a public key in OpenSSH's format
  2
  sloop run: error: --ssh-password-file: the first line of empty is not a password in UTF-8
  2
  sloop run: error: a dry run has no login node: give --stub or --ssh
  2
$ sloop run -q --ssh -- sh -c 'sloop run --ssh=$SLOOP_SSH_PORT -- echo ran' 2>&1 | head -n 1
  sloop run: error: --ssh: listen tcp 127.0.0.1:...: bind: address already in use
# Without the second binary, the message says what is missing.
$ cp "$(command -v sloop)" alone; ./alone run --ssh -- true
! sloop run: error: --ssh: this needs sloop-net beside <dir>/alone, where install.sh puts it: ...
? 2
