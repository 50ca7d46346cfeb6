package process

import (
	"hash/fnv"
	"os"
	"slices"
	"syscall"
	"time"

	"sloop/runner"
	"sloop/runner/internal/proc"
)

// markOf turns a job's marker into a value of proc.MarkResource that is as good
// as no limit. Unlike the environment, a limit outlasts `env -i`.
func markOf(marker string) uint64 {
	sum := fnv.New64a()
	sum.Write([]byte(marker))
	return 1<<60 | sum.Sum64()>>4
}

// Sweep kills what is left of a job whose runner died: each process that has the job's
// Spec.Marker in its environment or its limits, and whatever shares its session or descends from it.
func Sweep(options runner.Options, marker string) {
	_ = os.Remove(poolNote(options)) // most jobs have none
	sessions := map[int]bool{}
	const rounds = 200
	for range rounds {
		survivors := findSurvivors(marker, sessions)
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
func findSurvivors(marker string, sessions map[int]bool) (survivors []proc.Info) {
	own, _ := proc.Stat(os.Getpid())
	living := map[int]proc.Info{}
	for _, entry := range proc.List() {
		info, ok := proc.Stat(entry.PID)
		if !ok || info.VM == 0 || info.Group <= 1 || info.Session == own.Session { // no zombie has memory
			continue
		}
		living[info.PID] = info
		if proc.Mark(info.PID) == markOf(marker) || slices.Contains(proc.Environ(info.PID), marker) {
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
