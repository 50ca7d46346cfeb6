//go:build !race

package harness

var buildFlags, runEnvironment []string

const cgoSetting = "CGO_ENABLED=0"
