package standin

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// UserShell is the shell that an ssh gives this process's user.
func UserShell() string {
	if shell := os.Getenv("SHELL"); filepath.IsAbs(shell) {
		return shell
	}
	if syscall.Access("/bin/bash", 1) == nil {
		return "/bin/bash"
	}
	return "/bin/sh"
}

// ForPrompts returns the variables with which an interactive login shell, which does not
// read BASH_ENV, gets back the stand-ins and the PATH that this process was offered.
func ForPrompts() []string {
	bin, _, _ := strings.Cut(os.Getenv(pathVariable), ":")
	return []string{
		`PROMPT_COMMAND=[ -n "${sloop_prompted-}" ] || { sloop_prompted=1; . "${SLOOP_PATH%%:*}/../init.sh"; }`,
		"ENV=" + unexpanded(filepath.Dir(bin)) + "/init.sh",
	}
}
