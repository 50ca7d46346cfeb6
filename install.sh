#!/bin/sh
# Installs sloop from its source or from a release archive. See docs/install.md.
set -eu
umask 022

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
units=/etc/systemd/system
config=/etc/sloop/cluster.toml
spool=/var/lib/sloop
# What was in the way of a forced installation gets this suffix, until --uninstall.
aside=.before-sloop

usage() {
	cat <<'END'
Usage: install.sh [--prefix DIR] [--system] [--force] [--uninstall]

  --prefix DIR   install under DIR (default: ~/.local, or /usr/local for root)
  --system       also set up one queue for all users, as a service (needs root)
  --force        install even where that shadows a real Slurm
  --uninstall    remove what was installed; jobs' records and settings stay
  --stage        only lay the files out under the prefix, to be packaged
END
}

fail() {
	printf 'install.sh: %s\n' "$*" >&2
	exit 1
}

parse() {
	prefix='' system='' force='' action=install
	while [ $# -gt 0 ]; do
		case $1 in
		--prefix | --prefix=)
			if [ "$1" = --prefix= ] || [ -z "${2:-}" ]; then fail '--prefix needs a directory'; fi
			prefix=$2
			shift
			;;
		--prefix=*) prefix=${1#*=} ;;
		--system) system=yes ;;
		--force) force=yes ;;
		--uninstall | --stage) action=${1#--} ;;
		-h | --help) usage && exit ;;
		*) usage >&2 && fail "unknown argument '$1'" ;;
		esac
		shift
	done
	case $prefix in
	'') if [ "$(id -u)" = 0 ]; then prefix=/usr/local; else prefix=${HOME:?or use --prefix}/.local; fi ;;
	/*) ;;
	\~ | \~/*) prefix=$HOME${prefix#?} ;; # the shell leaves --prefix=~/x as it is
	*) prefix=$PWD/$prefix ;;
	esac
	prefix=${prefix%/}
	manifest=$prefix/share/sloop/installed
}

# Sets binary, which has sloop-net beside it, and commands.
build() {
	binary=$here/sloop
	if [ -f "$here/go.mod" ]; then
		PATH=$PATH:/usr/local/go/bin # which sudo leaves out
		command -v go >/dev/null || fail 'building from source needs Go (https://go.dev/dl/); a release archive does not'
		binary=$work/sloop
		"$here/packaging/build" "$work"
	fi
	commands=$("$binary" commands) || fail "$binary does not run here: is the archive for $(uname -sm)?"
}

is_ours() {
	case $(readlink "$1" || true) in sloop | */sloop) ;; *) return 1 ;; esac
}

refuse_to_shadow() {
	printf '%s\n' "$prefix/bin:$PATH" | tr : '\n' >"$work/path"
	while IFS= read -r dir; do
		for name in $commands; do
			if [ -f "$dir/$name" ] && ! is_ours "$dir/$name"; then
				fail "$dir/$name is not sloop's, and may be a real Slurm's. To install all the same, add --force."
			fi
		done
	done <"$work/path"
}

# Root runs the service's binary, so no one else may be able to replace it.
check_for_service() {
	[ "$(id -u)" = 0 ] || fail '--system needs root: run it with sudo'
	case $prefix in *[!A-Za-z0-9/._+-]*) fail "--system needs a prefix without spaces or signs, not '$prefix'" ;; esac
	mkdir -p "$prefix/bin"
	dir=$(cd "$prefix/bin" && pwd -P)
	while [ -n "$dir" ]; do
		[ -z "$(find "$dir" -prune \( ! -user 0 -o -perm -002 ! -perm -1000 -o ! -perm -001 \))" ] ||
			fail "--system needs a prefix that only root can change and everyone can enter, unlike $dir"
		dir=${dir%/*}
	done
}

# place NAME COMMAND... makes a file with COMMAND and renames it into place, so
# running jobs keep the binary that they have and never find a command missing.
place() {
	target=$prefix/$1
	if [ -e "$target" ] && [ "$1" != bin/sloop ] && ! is_ours "$target" && ! grep -Fqx "$1" "$work/old"; then
		mv "$target" "$target$aside"
	fi
	printf '%s\n' "$1" | tee -a "$manifest" >>"$work/new"
	shift
	mkdir -p "${target%/*}"
	rm -f "$target.new"
	"$@" "$target.new"
	mv -f "$target.new" "$target"
}

# Removes the files that are listed on standard input.
remove() {
	while IFS= read -r name; do
		case $name in bin/sloop | bin/sloop-net) ;; bin/*) is_ours "$prefix/$name" || continue ;; esac
		rm -f "$prefix/$name"
		if [ -e "$prefix/$name$aside" ]; then mv "$prefix/$name$aside" "$prefix/$name"; fi
	done
}

place_files() {
	touch "$manifest"
	cp "$manifest" "$work/old"
	place bin/sloop-net install -m 755 "$binary-net"
	place bin/sloop install -m 755 "$binary"
	for page in "$here"/man/*.[15]; do
		place "share/man/man${page##*.}/${page##*/}" install -m 644 "$page"
	done
	place share/bash-completion/completions/sloop install -m 644 "$here/completions/sloop.bash"
	place share/zsh/site-functions/_sloop install -m 644 "$here/completions/sloop.zsh"
	place share/fish/vendor_completions.d/sloop.fish install -m 644 "$here/completions/sloop.fish"
	for name in $commands; do
		place "bin/$name" ln -s sloop
		place "share/bash-completion/completions/$name" ln -s sloop
		place "share/fish/vendor_completions.d/$name.fish" ln -s sloop.fish
	done
	grep -Fvxf "$work/new" "$work/old" | sort -u | remove
	cp "$work/new" "$manifest"
}

has_systemd() { [ -d /run/systemd/system ]; }

has_service() { grep -Fqsx "ExecStart=$prefix/bin/sloop serve" "$units/sloop.service"; }

write_units() {
	sed "s|^ExecStart=/usr/|ExecStart=$prefix/|" "$here/packaging/sloop.service" >"$units/sloop.service"
	install -m 644 "$here/packaging/sloop.socket" "$units"
}

start_service() {
	mkdir -p "${config%/*}" "$spool"
	[ -e "$config" ] || install -m 644 "$here/packaging/cluster.toml" "$config"
	if ! has_systemd; then
		echo "systemd is not running here. Start the queue for all users, as root, with: $prefix/bin/sloop serve"
		return
	fi
	write_units
	systemctl daemon-reload
	systemctl --quiet enable sloop.socket sloop.service
	systemctl start sloop.socket
	systemctl restart sloop.service
	SLOOP_SPOOL=$spool "$prefix/bin/sinfo" >/dev/null || fail 'the service does not answer: see journalctl -u sloop'
	echo "All users now share one queue. $config describes it; after a change, run: systemctl reload sloop"
}

quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

advise() {
	echo "Installed sloop in $prefix/bin."
	shell=${SHELL:-sh}
	shell=${shell##*/}
	case :$PATH: in
	*:"$prefix/bin":*) ;;
	*) if [ "$shell" = fish ]; then echo "fish_add_path $(quoted "$prefix/bin")"; else echo "export PATH=$(quoted "$prefix/bin"):\"\$PATH\""; fi ;;
	esac >"$work/advice"
	case $shell in
	bash)
		startup=.bashrc
		[ -e /usr/share/bash-completion/bash_completion ] || echo ". $(quoted "$prefix/share/bash-completion/completions/sloop")"
		;;
	zsh)
		startup=.zshrc
		[ "$prefix" = /usr/local ] || echo "fpath+=($(quoted "$prefix/share/zsh/site-functions")); autoload -U compinit; compinit"
		;;
	fish) startup=.config/fish/config.fish ;;
	*) startup=.profile ;;
	esac >>"$work/advice"
	if [ -s "$work/advice" ]; then
		echo "For the commands and their completion, run this now and add it to ~/$startup:"
		sed 's/^/    /' "$work/advice"
	fi
}

do_install() {
	if has_service; then system=yes; fi # an upgrade
	[ -z "$system" ] || check_for_service
	build
	[ -n "$force" ] || refuse_to_shadow
	if ! mkdir -p "${manifest%/*}" || [ ! -w "${manifest%/*}" ]; then
		fail "cannot write under $prefix: use sudo, or another --prefix"
	fi
	place_files
	advise
	[ -z "$system" ] || start_service
}

# A package manager keeps the list of files itself.
do_stage() {
	build
	mkdir -p "${manifest%/*}"
	place_files
	rm -r "${manifest%/*}"
}

do_uninstall() {
	[ -f "$manifest" ] || fail "sloop is not installed under $prefix: name its --prefix"
	[ -w "$manifest" ] || fail "cannot write under $prefix: use sudo"
	if has_service; then
		if has_systemd; then systemctl --quiet disable --now sloop.socket sloop.service; fi
		# Without the socket, commands go back to each user's own queue.
		rm -f "$units/sloop.service" "$units/sloop.socket" "$spool/socket"
		if has_systemd; then systemctl daemon-reload; fi
	fi
	remove <"$manifest"
	rm "$manifest"
	rmdir "${manifest%/*}"
	echo "Removed sloop from $prefix. Running jobs run on, and spools and settings are kept."
}

parse "$@"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
case $action in
install) do_install ;;
stage) do_stage ;;
uninstall) do_uninstall ;;
esac
