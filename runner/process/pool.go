package process

import (
	"os"
	"path/filepath"
	"strconv"

	"sloop/runner"
)

// Where no cgroup holds all the jobs, each keeps a note of its memory in a
// common directory. When the notes add up to more than the cap, the largest job
// gives way. A note that cannot be written or read only weakens the cap.

// noteStep is the change of size that is worth a new note. Smaller jobs keep none.
const noteStep = 16 << 20

func poolNote(options runner.Options) string {
	return filepath.Join(options.Pool, "memory", filepath.Base(options.Dir))
}

// poolAllowance publishes what the job holds, and returns what it may hold.
func (j *job) poolAllowance(held int64) int64 {
	note := poolNote(j.runner.options)
	if max(held-j.published, j.published-held) >= noteStep {
		j.published = held
		_ = os.MkdirAll(filepath.Dir(note), 0o700)
		_ = os.WriteFile(note, strconv.AppendInt(nil, held, 10), 0o600)
	}
	if j.published < noteStep {
		return j.spec.PoolMemory
	}
	var others, largest int64
	notes, _ := os.ReadDir(filepath.Dir(note))
	for _, other := range notes {
		if other.Name() != filepath.Base(note) {
			text, _ := os.ReadFile(filepath.Join(filepath.Dir(note), other.Name()))
			size, _ := strconv.ParseInt(string(text), 10, 64)
			others, largest = others+size, max(largest, size)
		}
	}
	return max(j.spec.PoolMemory-others, largest-noteStep, 1)
}

func (j *job) leavePool() {
	if j.published > 0 {
		_ = os.Remove(poolNote(j.runner.options))
	}
}
