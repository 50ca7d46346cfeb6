package tree

import "syscall"

// WithParent has a child killed when this process ends.
func WithParent(attributes *syscall.SysProcAttr) *syscall.SysProcAttr {
	attributes.Pdeathsig = syscall.SIGKILL
	return attributes
}
