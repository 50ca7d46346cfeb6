//go:build !race

package harness

var buildFlags []string

const cgoSetting = "CGO_ENABLED=0"
