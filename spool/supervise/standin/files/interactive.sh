# A script that begins with "#!/bin/bash -i" reads this in place of ~/.bashrc, as such a shell ignores BASH_ENV.
[ ! -e ~/.bashrc ] || . ~/.bashrc
. "${SLOOP_PATH%%:*}/../init.sh"
