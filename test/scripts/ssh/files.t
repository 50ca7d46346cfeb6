# scp, in both of its protocols, and sftp copy files both ways. Relative paths start at home.
$ mkdir -p tree/sub; seq 100000 >'tree/sub/a file'; echo 'echo ran' >tree/run; chmod 750 tree/run; touch -d 2020-01-02 tree/run
$ sloop run -q --ssh -- bash -ec '
> for how in -s -O; do
>   scp $how -F "$SLOOP_SSH_CONFIG" -rp tree sloop:up$how; scp $how -F "$SLOOP_SSH_CONFIG" -rp sloop:up$how down$how
>   diff -r tree ~/up$how; diff -r tree down$how; stat -c "%a %.10y" down$how/run
> done
> printf "%s\n" "mkdir made" "put tree/run made/one" "rename made/one made/two" "ln -s two made/link" "get made/link got" |
>   sftp -b - -F "$SLOOP_SSH_CONFIG" sloop >/dev/null
> readlink ~/made/link; cat got'
  750 2020-01-02
  750 2020-01-02
  two
  echo ran
