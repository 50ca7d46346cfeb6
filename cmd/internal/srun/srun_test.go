package srun

import (
	"strings"
	"testing"
)

func TestTasksAreNamedInRuns(t *testing.T) {
	for want, ranks := range map[string][]uint32{"task 4": {4}, "tasks 0-1": {0, 1}, "tasks 0-2,5,7-8": {0, 1, 2, 5, 7, 8}} {
		if got := tasksText(ranks); got != want {
			t.Errorf("%v gave %q, want %q", ranks, got, want)
		}
	}
}

// A task's SLURM_CPU_BIND is what an srun inside that task reads as its option.
func FuzzCPUBindSurvivesTheEnvironment(f *testing.F) {
	for _, text := range []string{"cores", "v,map_cpu:0,1*2", "mask_cpu:0xF,0x3,q", "no"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := parseCPUBind(text)
		if err != nil {
			return
		}
		_, exported, _ := strings.Cut(first.variables("SLURM_CPU_BIND")[0], "=")
		if second, err := parseCPUBind(exported); err != nil || !strings.EqualFold(second.kind+second.list, first.kind+first.list) {
			t.Errorf("%q was exported as %q, and read as %+v: %v", text, exported, second, err)
		}
	})
}
