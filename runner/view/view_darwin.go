package view

import (
	"net/netip"
	"syscall"
)

// Attributes are none, as macOS has no namespaces.
func Attributes(*syscall.Credential, bool) *syscall.SysProcAttr { return nil }

// Apply fails, as macOS has no namespaces.
func Apply([]Mount) error { return ErrForbidden }

// DropPowers has none to drop.
func DropPowers() error { return nil }

// Cure is none.
func Cure() string { return "" }

func makeNetwork([]netip.Prefix) ([]int, error) { return nil, ErrForbidden }

func (p *Plan) keepApart() (int, error) { return 0, p.exec() }
