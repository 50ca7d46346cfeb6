package binding

import (
	"slices"
	"strings"
	"testing"
)

func TestListsGoRoundTheTasks(t *testing.T) {
	have := []int{0, 1, 4, 70}
	for text, want := range map[string][][]int{
		"map_gpu:1*2,4":                       {{1}, {1}, {4}, {1}},
		"verbose,mask_gpu:0x13,8":             {{0, 1, 4}, {}, {0, 1, 4}},
		"mask_gpu:0x400000000000000002,0x1*9": {{1, 70}, {0}},
	} {
		for nth, numbers := range want {
			if got := ParseGPU(text).Listed(nth, have); !slices.Equal(got, numbers) {
				t.Errorf("%s gives task %d %v, want %v", text, nth, got, numbers)
			}
		}
	}
}

// A task's SLURM_CPU_BIND is what an srun inside that task reads as its option.
func FuzzCPUBindingSurvivesTheEnvironment(f *testing.F) {
	for _, text := range []string{"cores", "v,map_cpu:0,1*2", "mask_cpu:0xF,c,1*2,q,threads", "no"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := ParseCPU(text)
		if err != nil || first.String() == "" || first.Method.hasList() && slices.Contains(append(first.List, strings.Join(first.List, "")), "") {
			return
		}
		_, exported, _ := strings.Cut(first.Variables("X")[0], "=")
		if second, err := ParseCPU(exported); err != nil || second.Kind() != first.Kind() || !slices.Equal(second.List, first.List) {
			t.Errorf("%q was exported as %q, and read as %+v: %v", text, exported, second, err)
		}
	})
}
