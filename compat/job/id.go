package job

import "strconv"

// ID is a job's raw id. Ids start at 1 and are never reused.
type ID uint32

func (id ID) String() string { return strconv.FormatUint(uint64(id), 10) }

// Ref names jobs as users do: "12", "12_3", "12_[1-4]", "12+1", "12.0".
type Ref struct {
	ID ID
	// Tasks narrows an array to some of its tasks.
	Tasks Indices `json:",omitempty"`
	// HetOffset narrows a heterogeneous job to one component.
	HetOffset *int `json:",omitempty"`
	// Step narrows the job to one step.
	Step *StepID `json:",omitempty"`
	// Exact names the one record with this raw id, and not its family.
	Exact bool `json:",omitempty"`
}

// Matches reports whether r names j, or any of the tasks that j stands for.
func (r Ref) Matches(j *Job) bool {
	switch {
	case r.Tasks != nil:
		if j.ArrayID != r.ID {
			return false
		}
		few, many := r.Tasks, j.ArrayTasks
		if few.Len() > many.Len() {
			few, many = many, few
		}
		for index := range few.All() {
			if many.Contains(index) {
				return true
			}
		}
		return false
	case r.HetOffset != nil:
		return j.HetID == r.ID && j.HetOffset() == *r.HetOffset
	}
	return j.ID == r.ID || !r.Exact && j.Family() == r.ID
}
