package overlay

import (
	"errors"
	"io/fs"
	"syscall"
	"time"
)

// Attributes are the plain ones.
func Attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }

// Enter fails: macOS has no mount namespaces.
func Enter(needed, wanted []string) error { return errors.ErrUnsupported }

func changed(info fs.FileInfo) time.Time { return info.ModTime() }
