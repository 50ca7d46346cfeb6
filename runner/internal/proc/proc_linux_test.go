package proc

import "testing"

// A process chooses its own name, and must not pass for another's child by it.
func FuzzNameCannotForgeStat(f *testing.F) {
	f.Add("sleep")
	f.Add("x) S 1 1 1 (\n")
	f.Fuzz(func(t *testing.T, name string) {
		info, ok := parseStat(7, []byte("7 ("+name+") S 2 3 4 0 -1 0 0 0 1 2 10 20 30 40 20 0 5 0 99 4096 1 0 0 0 0 0 0 0 0 0 524288\n"))
		if !ok || info.Parent != 2 || info.Group != 3 || info.Session != 4 || info.Threads != 5 || info.Start != 99 ||
			info.User != 40*tick || info.System != 60*tick || info.MajorFaults != 3 || !info.HandlesStop {
			t.Errorf("got %+v", info)
		}
		parseStat(7, []byte(name))
	})
}
