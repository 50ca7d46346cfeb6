package process

import (
	"os"
	"syscall"
	"time"

	"sloop/runner"
	"sloop/runner/internal/proc"
)

// Sweep kills what is left of a job whose runner died: each process that has
// marker in its environment, and whatever shares its session or descends from it.
// Processes that options.Spare picks out are left alone.
func Sweep(options runner.Options, marker string) {
	_ = os.Remove(poolNote(options)) // most jobs have none
	sessions := map[int]bool{}
	const rounds = 200
	for range rounds {
		survivors := findSurvivors(options, marker, sessions)
		if len(survivors) == 0 {
			return
		}
		for _, info := range survivors {
			_ = syscall.Kill(-info.Group, syscall.SIGKILL) // it may have ended since
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// findSurvivors adds to sessions, which outlast the processes that led to them.
func findSurvivors(options runner.Options, marker string, sessions map[int]bool) (survivors []proc.Info) {
	own, _ := proc.Stat(os.Getpid())
	living := map[int]proc.Info{}
	for _, entry := range proc.List() {
		info, ok := proc.Stat(entry.PID)
		if !ok || info.VM == 0 || info.Group <= 1 || info.Session == own.Session { // no zombie has memory
			continue
		}
		if options.Spare != nil && options.Spare(proc.Argv(info.PID)) {
			continue
		}
		living[info.PID] = info
		if proc.HasEntry(info.PID, marker) {
			sessions[info.Session] = true
		}
	}
	for grown := true; grown; {
		grown = false
		for _, info := range living {
			if parent, ok := living[info.Parent]; ok && sessions[parent.Session] && !sessions[info.Session] {
				sessions[info.Session], grown = true, true
			}
		}
	}
	for _, info := range living {
		if sessions[info.Session] {
			survivors = append(survivors, info)
		}
	}
	return survivors
}
