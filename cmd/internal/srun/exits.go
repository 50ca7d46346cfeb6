package srun

import (
	"cmp"
	"fmt"
	"slices"
	"syscall"

	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/spool/wire"
)

// outOfMemory is the exit that Slurm records for a task that passed its limit.
const outOfMemory = job.Exit(job.OutOfMemorySignal)

// worse picks the exit that srun passes on: a signal before a code, and the
// higher of two alike.
func worse(a, b job.Exit) job.Exit {
	if a.Signal() != 0 || b.Signal() != 0 {
		return job.KilledBy(max(a.Signal(), b.Signal()))
	}
	return max(a, b)
}

func exitOf(exit wire.TaskExit) job.Exit {
	if exit.OutOfMemory {
		return outOfMemory
	}
	return exit.Exit
}

// shellStatus is srun's own exit status after its tasks' worst exit.
func shellStatus(exit job.Exit) int {
	if exit == outOfMemory {
		return 1
	}
	return exit.ShellStatus()
}

func describeExit(exit wire.TaskExit) string {
	switch {
	case exit.OutOfMemory:
		return "Out Of Memory"
	case exit.Exit.Signal() == 0:
		return fmt.Sprint("Exited with exit code ", exit.Exit.Code())
	case exit.CoreDumped:
		return message.Strsignal(exit.Exit.Signal()) + " (core dumped)"
	}
	return message.Strsignal(exit.Exit.Signal())
}

// tasksText names ascending ranks, as in "task 1" or "tasks 0-2,5".
func tasksText(ranks []uint32) string {
	return noun(ranks) + " " + rankList(ranks)
}

func noun(ranks []uint32) string {
	if len(ranks) == 1 {
		return "task"
	}
	return "tasks"
}

func rankList(ranks []uint32) string {
	var text []byte
	for len(ranks) > 0 {
		run := 1
		for run < len(ranks) && ranks[run] == ranks[run-1]+1 {
			run++
		}
		text = fmt.Append(text, ranks[0])
		if run > 1 {
			text = fmt.Append(text, "-", ranks[run-1])
		}
		text, ranks = append(text, ','), ranks[run:]
	}
	return string(text[:len(text)-1])
}

// group calls report with each key that tasks have, in the order of its first
// task, and with the ranks of those that have it.
func group[K comparable](tasks []*task, keyOf func(*task) K, report func(key K, ranks []uint32)) {
	var keys []K
	ranks := map[K][]uint32{}
	for _, t := range tasks {
		key := keyOf(t)
		if ranks[key] == nil {
			keys = append(keys, key)
		}
		ranks[key] = append(ranks[key], uint32(t.rank-t.part.firstRank))
	}
	for _, key := range keys {
		report(key, ranks[key])
	}
}

// reportExits tells of the tasks that ended lately, with one line for those
// of a node that ended alike.
func (s *step) reportExits() {
	type ending struct {
		part      *part
		node, how string
		exit      job.Exit
	}
	slices.SortFunc(s.unreported, func(a, b *task) int { return cmp.Compare(a.rank, b.rank) })
	endingOf := func(t *task) ending { return ending{t.part, t.node, describeExit(*t.exit), exitOf(*t.exit)} }
	group(s.unreported, endingOf, func(e ending, ranks []uint32) {
		s.verbosef("Received task exit notification for %d %s of %s (status=0x%04x).", len(ranks), noun(ranks), s.nameOf(e.part), int(e.exit))
		if e.exit == 0 {
			s.verbosef("%s: %s: Completed", e.node, tasksText(ranks))
		} else {
			s.call.Errorf("%s: %s: %s", e.node, tasksText(ranks), e.how)
		}
	})
	s.unreported, s.reportDue = nil, nil
}

// reportStates tells which tasks still run.
func (s *step) reportStates() {
	state := func(t *task) string {
		switch {
		case t.exit == nil:
			return "running"
		case exitOf(*t.exit) == 0:
			return "exited"
		}
		return "exited abnormally"
	}
	for _, p := range s.parts {
		group(p.tasks, state, func(state string, ranks []uint32) { s.infof("%s %s: %s", s.nameOf(p), tasksText(ranks), state) })
	}
}

// expected reports whether an exit is only what the user's Ctrl-C asked for.
func (s *step) expected(exit job.Exit) bool { return s.cancelled && exit.Signal() == syscall.SIGINT }
