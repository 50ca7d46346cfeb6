// Package choose picks the runner that works on this host, and opens it.
package choose

import (
	"errors"

	"sloop/runner"
)

// Open makes this process the user of a runner. An empty kind is the best one.
func Open(kind runner.Kind, options runner.Options) (runner.Runner, error) {
	return nil, errors.ErrUnsupported
}
