package srun

import (
	"testing"
)

func TestTasksAreNamedInRuns(t *testing.T) {
	for want, ranks := range map[string][]uint32{"task 4": {4}, "tasks 0-1": {0, 1}, "tasks 0-2,5,7-8": {0, 1, 2, 5, 7, 8}} {
		if got := tasksText(ranks); got != want {
			t.Errorf("%v gave %q, want %q", ranks, got, want)
		}
	}
}
