package jobenv

import (
	"slices"
	"testing"
)

func TestEnvKeepsItsOrder(t *testing.T) {
	env := NewEnv([]string{"A=1", "B=x=y", "C=", "A=2"})
	env.Unset("B", "absent")
	env.Default("C", "ignored")
	env.Default("B", "again")
	if got, want := env.Entries(), []string{"A=2", "C=", "B=again"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPerNode(t *testing.T) {
	if got := PerNode([]int{2, 2, 2, 1, 4, 4}); got != "2(x3),1,4(x2)" {
		t.Errorf("got %q", got)
	}
}
