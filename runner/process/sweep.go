package process

import (
	"os"
	"slices"
	"syscall"
	"time"

	"sloop/runner"
	"sloop/runner/internal/proc"
)

// Sweep kills what is left of a job whose runner died: each process that has a
// marker in its environment, and whatever shares its session or descends from it.
func Sweep(options runner.Options, isMarker func(entry string) bool) {
	_ = os.Remove(poolNote(options)) // most jobs have none
	sessions := map[int]bool{}
	const rounds = 200
	for range rounds {
		survivors := findSurvivors(isMarker, sessions)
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
func findSurvivors(isMarker func(entry string) bool, sessions map[int]bool) (survivors []proc.Info) {
	own, _ := proc.Stat(os.Getpid())
	living := map[int]proc.Info{}
	for _, entry := range proc.List() {
		info, ok := proc.Stat(entry.PID)
		if !ok || info.VM == 0 || info.Group <= 1 || info.Session == own.Session { // no zombie has memory
			continue
		}
		living[info.PID] = info
		if slices.ContainsFunc(proc.Environ(info.PID), isMarker) {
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
