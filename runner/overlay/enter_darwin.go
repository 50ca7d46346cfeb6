package overlay

import (
	"errors"
	"syscall"
)

// Attributes are the plain ones.
func Attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }

// Enter fails: macOS has no mount namespaces.
func Enter(needed, wanted []string) error { return errors.ErrUnsupported }
