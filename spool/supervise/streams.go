package supervise

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"sloop/compat/filename"
	"sloop/compat/message"
	"sloop/spool/oldlog"
)

// errNeedsChild says that the supervisor must not open a stream itself. It is a
// named pipe, whose other end may be long in coming, or one of the opener's own
// descriptors, which here are the spool's files.
var errNeedsChild = errors.New("the stream must be opened by a child")

// streamPlan says how to open a script's standard streams.
type streamPlan struct {
	Paths  filename.Streams
	Append bool
	// KeepsDirectories makes none that is missing.
	KeepsDirectories bool
	// Fallback, if set, begins the path of a new file for output whose own
	// cannot be created.
	Fallback string
	InChild  bool
	OldLogs  oldlog.Ledger
}

// open returns the three streams, and the paths that they really have.
func (p *streamPlan) open() (filename.Streams, []*os.File, error) {
	paths := p.Paths
	if !p.InChild && needsChild(paths) {
		return paths, nil, errNeedsChild
	}
	input, err := p.openFile(paths.Stdin, os.O_RDONLY)
	if err != nil {
		return paths, nil, cannotOpen("input", paths.Stdin, err)
	}
	output, err := p.openOutput(&paths.Stdout)
	if err != nil {
		input.Close()
		return paths, nil, cannotOpen("output", paths.Stdout, err)
	}
	if p.Paths.Stderr == p.Paths.Stdout {
		paths.Stderr = paths.Stdout
		return paths, []*os.File{input, output, output}, nil
	}
	errorLog, err := p.openOutput(&paths.Stderr)
	if err != nil {
		closeAll([]*os.File{input, output})
		return paths, nil, cannotOpen("error", paths.Stderr, err)
	}
	return paths, []*os.File{input, output, errorLog}, nil
}

// needsChild leaves a lone output that is a pipe to be found by opening it, which saves a call.
func needsChild(paths filename.Streams) bool {
	return slices.ContainsFunc([]string{paths.Stdin, paths.Stdout, paths.Stderr}, isDescriptor) ||
		paths.Stdin != filename.Null && isPipe(paths.Stdin) ||
		paths.Stdout != paths.Stderr && (isPipe(paths.Stdout) || isPipe(paths.Stderr))
}

func isDescriptor(path string) bool {
	return slices.ContainsFunc([]string{"/dev/std", "/dev/fd/", "/proc/self/"}, func(prefix string) bool {
		return strings.HasPrefix(path, prefix)
	})
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}

func cannotOpen(stream, path string, err error) error {
	if errors.Is(err, errNeedsChild) {
		return err
	}
	return fmt.Errorf("its %s file %s cannot be opened: %s", stream, path, message.Strerror(err))
}

// openOutput makes missing directories, and changes *path if it falls back.
func (p *streamPlan) openOutput(path *string) (*os.File, error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if !p.Append && p.OldLogs.Spare(*path) {
		flags |= os.O_TRUNC
	}
	file, err := p.openFile(*path, flags)
	if errors.Is(err, syscall.ENOENT) && !p.KeepsDirectories {
		err = os.MkdirAll((*path)[:strings.LastIndexByte(*path, '/')+1], 0o755)
		if err == nil {
			file, err = p.openFile(*path, flags)
		}
	}
	if err == nil || p.Fallback == "" || errors.Is(err, errNeedsChild) {
		return file, err
	}
	const tries = 100
	for n := range tries {
		spare := p.Fallback + filepath.Base(*path)
		if n > 0 {
			spare += "." + strconv.Itoa(n)
		}
		file, spareErr := p.openFile(spare, flags|os.O_EXCL)
		if spareErr == nil {
			*path = spare
			return file, nil
		}
		if !errors.Is(spareErr, os.ErrExist) {
			break
		}
	}
	return nil, err
}

// openFile opens a file that is only handed on, and so needs no place in Go's poller.
func (p *streamPlan) openFile(path string, flags int) (*os.File, error) {
	flags |= syscall.O_CLOEXEC | syscall.O_NOCTTY
	hasty := !p.InChild && path != filename.Null
	if hasty {
		flags |= syscall.O_NONBLOCK
	}
	fd, err := syscall.Open(path, flags, 0o666)
	for errors.Is(err, syscall.EINTR) {
		fd, err = syscall.Open(path, flags, 0o666)
	}
	if hasty && errors.Is(err, syscall.ENXIO) {
		return nil, errNeedsChild
	}
	if err != nil {
		return nil, err
	}
	if hasty {
		if _, err := unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags&syscall.O_APPEND); err != nil {
			return nil, errors.Join(err, syscall.Close(fd))
		}
	}
	return os.NewFile(uintptr(fd), path), nil
}
