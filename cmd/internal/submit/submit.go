// Package submit owns what sbatch, salloc and srun share around their options:
// facts of the calling process, the sending of a job, and the printing of what the
// options and the cluster have to say.
package submit

import (
	"errors"
	"io"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"sloop/cmd/internal/cli"
	"sloop/compat/message"
	"sloop/compat/option"
	"sloop/spool/wire"
)

// NewCaller describes this process, as a call of command with args.
func NewCaller(command option.Command, args []string) (*option.Caller, error) {
	dir, err := syscall.Getwd()
	if err != nil {
		return nil, errors.New("getcwd failed: " + message.Strerror(err))
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	session, err := unix.Getsid(0)
	program := command.String()
	if strings.HasSuffix(os.Args[0], "/"+program) {
		program = os.Args[0]
	}
	return &option.Caller{
		Command: command, Slurm: cli.SlurmVersion(), Line: strings.Join(append([]string{program}, args...), " "), Environment: os.Environ(),
		Dir: dir, Host: host, Session: session, Nice: wire.Niceness(), Root: os.Getuid() == 0, Now: cli.Now(), ReadFile: ReadFile,
	}, err
}

// ReadFile reads a file that an option names, which is refused if it has no end.
func ReadFile(path string) ([]byte, error) {
	const most = 64 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, most+1))
	if len(content) > most {
		return nil, syscall.EFBIG
	}
	return content, err
}
