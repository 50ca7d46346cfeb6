//go:build race

package harness

// Under the race detector, the commands are built with it too.
var buildFlags = []string{"-race"}

const cgoSetting = "CGO_ENABLED=1"
