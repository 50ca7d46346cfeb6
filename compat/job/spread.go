package job

// Spreads is how unevenly the tasks of a step used each resource. CPU is in
// milliseconds, Faults is a count, and the rest are in bytes, with memory at its peak.
type Spreads struct{ CPU, Read, Written, Faults, Resident, Virtual Spread }

// Spread is the least and the most that one task used, and the sum over all.
type Spread struct {
	Least, Most Extreme
	Sum         int64
}

// Extreme is an amount, with the rank of the first task that used it.
type Extreme struct {
	Amount int64
	Task   int
}

// Add takes in what a task used. Tasks must come by rank, from 0.
func (s *Spread) Add(task int, amount int64) {
	s.Sum += amount
	if task == 0 || amount < s.Least.Amount {
		s.Least = Extreme{amount, task}
	}
	if task == 0 || amount > s.Most.Amount {
		s.Most = Extreme{amount, task}
	}
}
