//go:build race

package harness

// Under the race detector, the commands are built with it too.
var buildFlags = []string{"-race"}

// By default each command would then sleep for a second before it exits.
var runEnvironment = []string{"GORACE=atexit_sleep_ms=0"}

const cgoSetting = "CGO_ENABLED=1"
