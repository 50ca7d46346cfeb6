package tree

import "syscall"

// WithParent changes nothing: macOS cannot tie a child to its parent.
func WithParent(attributes *syscall.SysProcAttr) *syscall.SysProcAttr { return attributes }
