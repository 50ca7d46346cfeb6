package spawn

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"sloop/runner/view"
)

// Start starts a process through sh, which sets what the fork cannot and then
// becomes the program. macOS has no affinity, cgroups or namespaces.
func Start(request Request) (int, error) {
	program := request.Path
	if request.Dir != "" {
		if err := unix.Access(request.Dir, unix.X_OK); err != nil {
			return 0, &fs.PathError{Op: "chdir", Path: request.Dir, Err: err}
		}
	}
	if !filepath.IsAbs(program) {
		program = filepath.Join(request.Dir, program)
	}
	if err := unix.Access(program, unix.X_OK); err != nil {
		return 0, &fs.PathError{Op: "exec", Path: request.Path, Err: err}
	}
	if request.TmpDir != "" && request.Owner == nil {
		_ = os.Mkdir(request.TmpDir, 0o700) // it is usually there
	}
	pid, err := syscall.ForkExec("/bin/sh", append([]string{"sh", "-c", preamble(request), program}, request.Argv...),
		&syscall.ProcAttr{
			Dir: request.Dir, Env: request.Env, Files: request.Files,
			Sys: &syscall.SysProcAttr{Setsid: true, Setctty: request.Terminal, Credential: request.Owner},
		})
	return pid, os.NewSyscallError("fork", err)
}

func preamble(request Request) string {
	type option struct {
		letter byte
		unit   uint64
	}
	options := map[int]option{
		unix.RLIMIT_CORE: {'c', 512}, unix.RLIMIT_DATA: {'d', 1024}, unix.RLIMIT_FSIZE: {'f', 512},
		unix.RLIMIT_MEMLOCK: {'l', 1024}, unix.RLIMIT_NOFILE: {'n', 1}, unix.RLIMIT_STACK: {'s', 1024},
		unix.RLIMIT_CPU: {'t', 1}, unix.RLIMIT_NPROC: {'u', 1}, unix.RLIMIT_AS: {'v', 1024},
	}
	text := fmt.Sprintf("umask %o\n", request.Umask)
	for _, want := range request.Rlimits {
		option, known := options[want.Resource]
		if limit, ok := softLimit(want); ok && known {
			value := strconv.FormatUint(limit.Cur/option.unit, 10)
			if limit.Cur == unix.RLIM_INFINITY {
				value = "unlimited"
			}
			text += fmt.Sprintf("ulimit -S -%c %s 2>/dev/null\n", option.letter, value)
		}
	}
	if request.Nice > 0 {
		text += fmt.Sprintf("/usr/bin/renice %d $$ >/dev/null 2>&1\n", request.Nice)
	}
	if request.PIDVariable != "" {
		text += "export " + request.PIDVariable + "=$$\n"
	}
	return text + `shift; exec "$0" "$@"`
}

// Namespaces are never made.
type Namespaces struct{}

// Close has nothing to do.
func (*Namespaces) Close() {}

// ProbeNamespaces says why a Host has no effect.
func ProbeNamespaces() error { return fmt.Errorf("%w (macOS has none)", view.ErrForbidden) }

// Found fails.
func Found(view.Helper, view.Plan, *syscall.Credential) (*Namespaces, error) {
	return nil, ProbeNamespaces()
}
