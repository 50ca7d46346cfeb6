package job

// Spreads is how unevenly the tasks of a step used each resource. CPU is in
// milliseconds, and Read and Written are in bytes.
type Spreads struct{ CPU, Read, Written, Faults Spread }

// Spread is the least and the most that one task used.
type Spread struct{ Least, Most Extreme }

// Extreme is an amount, with the rank of the first task that used it.
type Extreme struct {
	Amount int64
	Task   int
}

// Add takes in what a task used. Tasks must come by rank, from 0.
func (s *Spread) Add(task int, amount int64) {
	if task == 0 || amount < s.Least.Amount {
		s.Least = Extreme{amount, task}
	}
	if task == 0 || amount > s.Most.Amount {
		s.Most = Extreme{amount, task}
	}
}
