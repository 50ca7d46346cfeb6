//go:build clients

package test

import "testing"

func TestClientsConda(t *testing.T) {
	for _, program := range []string{"conda", "mamba", "micromamba"} {
		t.Run(program, func(t *testing.T) {
			box := condaBox(t)
			box.Run("ln -s " + installed("miniforge") + "/bin/" + program + " host/bin; echo 'auto_activate: false' >~/.condarc")
			expectEnvironments(box)
		})
	}
}
