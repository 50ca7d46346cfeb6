# Where a site's paths cannot be mounted, cd, pushd and mkdir are led to the files.

# sloop_resolve PATH sets sloop_resolved. The deepest map counts.
sloop_resolve() {
  sloop_resolved=$1 sloop_deepest= sloop_maps="${SLOOP_MAPS-}
"
  while [ -n "$sloop_maps" ]; do
    sloop_map=${sloop_maps%%"
"*}
    sloop_maps=${sloop_maps#"$sloop_map"?} sloop_site=${sloop_map%%=*}
    case $1/ in
      "${sloop_map#*=}"/*) sloop_resolved=$1 sloop_maps= ;;
      "$sloop_site"/*) [ ${#sloop_site} -lt ${#sloop_deepest} ] || sloop_deepest=$sloop_site sloop_resolved=${sloop_map#*=}${1#"$sloop_site"} ;;
    esac
  done
  unset sloop_deepest sloop_maps sloop_map sloop_site
}

# sloop_cd COMMAND [ARGUMENT]... runs a command on the real paths.
sloop_cd() {
  {
    for sloop_word; do
      shift
      sloop_resolve "$sloop_word"
      set -- "$@" "$sloop_resolved"
    done
    unset sloop_word sloop_resolved
  } 2>/dev/null
  if [ -n "${ZSH_VERSION-}" ] && [ "$1" = cd ]; then builtin "$@"; else command "$@"; fi
}

cd() { sloop_cd cd "$@"; }
mkdir() { sloop_cd mkdir "$@"; }
if [ -n "${BASH_VERSION-}" ]; then
  pushd() { sloop_cd pushd "$@"; }
fi
