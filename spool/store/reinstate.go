package store

import (
	"maps"
	"slices"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// Statuses is what each supervisor that has a directory says of itself, be it alive
// or not. The status is nil for one that was killed, or cannot be reached.
type Statuses map[job.SupervisorID]*wire.Status

// Reinstate puts back the attempts that supervisors were given, and that a damaged or
// restored journal does not know of. A dispatcher then adopts them like any other.
// It returns their ids. The jobs of s must not be shared yet.
func (s *State) Reinstate(statuses Statuses) (ids []job.ID) {
	for _, supervisor := range slices.Sorted(maps.Keys(statuses)) {
		status := statuses[supervisor]
		if status == nil || status.Result != nil && status.Result.NotLaunched {
			continue
		}
		for _, j := range status.Components {
			// A finished job that has left no trace may be in history already.
			_, known := s.Jobs[j.ID]
			if s.isBehind(j) || !known && status.Result == nil {
				s.Jobs[j.ID], s.Meta.LastID = j, max(s.Meta.LastID, j.ID)
				ids = append(ids, j.ID)
			}
		}
	}
	// No task that has a record of its own also waits with the rest of its array.
	for _, j := range s.Jobs {
		if rest := s.waitingWith(j); rest != nil && rest != j && rest.ArrayTasks.Len() > 1 {
			rest.ArrayTasks = rest.ArrayTasks.Without(j.ArrayTasks.First())
		}
	}
	return ids
}

// isBehind reports whether s has yet to start an attempt.
func (s *State) isBehind(attempt *job.Job) bool {
	j := s.Jobs[attempt.ID]
	if j == nil {
		return s.waitingWith(attempt) != nil
	}
	return j.Restarts < attempt.Restarts || j.Restarts == attempt.Restarts && j.State == job.Pending && !j.Occupies()
}

// waitingWith returns the record of an array's waiting tasks, if a task is among them.
func (s *State) waitingWith(task *job.Job) *job.Job {
	if rest := s.Jobs[task.ArrayID]; rest != nil && rest.Unsplit && rest.ArrayTasks.Contains(task.ArrayTasks.First()) {
		return rest
	}
	return nil
}

// mayTellEnd reports whether a dispatcher can still find out how a running job ends.
func (s Statuses) mayTellEnd(j *job.Job) bool {
	status, hasDirectory := s[j.Supervisor]
	return hasDirectory && !status.Follows(j)
}
