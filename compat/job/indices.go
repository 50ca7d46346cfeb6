package job

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
)

// Array is a job array as it was submitted.
type Array struct {
	Tasks Indices
	// Step is the first :N that was typed, or 0.
	Step uint32
	// Throttle is the most tasks that may run at once, or 0.
	Throttle int
}

// Indices is a set of array indices: runs that ascend and do not interleave.
// Methods never change their receiver.
type Indices []Run

// Run is every Step-th index from First to Last, both included.
type Run struct{ First, Last, Step uint32 }

func (r Run) len() int { return int((r.Last-r.First)/r.Step) + 1 }

// Single is the set of one index.
func Single(index uint32) Indices { return Indices{{index, index, 1}} }

// IndicesOf is the set of the given indices, in any order.
func IndicesOf(indices []uint32) Indices {
	var set Indices
	for _, index := range slices.Compact(slices.Sorted(slices.Values(indices))) {
		if n := len(set); n > 0 {
			last := &set[n-1]
			if last.First == last.Last {
				last.Step = index - last.First
			}
			if index == last.Last+last.Step {
				last.Last = index
				continue
			}
		}
		set = append(set, Run{index, index, 1})
	}
	return set
}

// Len counts the indices.
func (s Indices) Len() int {
	count := 0
	for _, run := range s {
		count += run.len()
	}
	return count
}

// First is the lowest index of a set that is not empty.
func (s Indices) First() uint32 { return s[0].First }

// Last is the highest index of a set that is not empty.
func (s Indices) Last() uint32 { return s[len(s)-1].Last }

// All yields the indices in ascending order.
func (s Indices) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, run := range s {
			for i := range uint32(run.len()) {
				if !yield(run.First + i*run.Step) {
					return
				}
			}
		}
	}
}

// Contains reports whether index is in s.
func (s Indices) Contains(index uint32) bool {
	i, _ := slices.BinarySearchFunc(s, index, func(r Run, index uint32) int { return cmp.Compare(r.Last, index) })
	return i < len(s) && index >= s[i].First && (index-s[i].First)%s[i].Step == 0
}

// Rest is s without its lowest index.
func (s Indices) Rest() Indices {
	if s[0].First == s[0].Last {
		return s[1:]
	}
	rest := slices.Clone(s)
	rest[0].First += rest[0].Step
	return rest
}

// Split divides s into the indices that other has too, and the others.
func (s Indices) Split(other Indices) (common, rest Indices) {
	var in, out []uint32
	for index := range s.All() {
		if other.Contains(index) {
			in = append(in, index)
		} else {
			out = append(out, index)
		}
	}
	return IndicesOf(in), IndicesOf(out)
}

// Stride returns the distance between neighbours, if it is the same throughout.
func (s Indices) Stride() (step uint32, even bool) {
	for i, run := range s {
		if i > 0 {
			gap := run.First - s[i-1].Last
			step = cmp.Or(step, gap)
			if step != gap {
				return 0, false
			}
		}
		if run.First != run.Last {
			step = cmp.Or(step, run.Step)
			if step != run.Step {
				return 0, false
			}
		}
	}
	return cmp.Or(step, 1), true
}

// String lists the indices as ranges, as in "1-3,7,9".
func (s Indices) String() string {
	var text []byte
	var first, last uint32
	open := false
	flush := func() {
		text = strconv.AppendUint(append(text, ','), uint64(first), 10)
		if last != first {
			text = strconv.AppendUint(append(text, '-'), uint64(last), 10)
		}
	}
	add := func(from, to uint32) {
		if open && from == last+1 {
			last = to
			return
		}
		if open {
			flush()
		}
		first, last, open = from, to, true
	}
	for _, run := range s {
		if run.Step == 1 {
			add(run.First, run.Last)
			continue
		}
		for index := range (Indices{run}).All() {
			add(index, index)
		}
	}
	if !open {
		return ""
	}
	flush()
	return string(text[1:])
}

// Without is s less one index.
func (s Indices) Without(index uint32) Indices {
	i := slices.IndexFunc(s, func(r Run) bool { return Indices{r}.Contains(index) })
	if i < 0 {
		return s
	}
	var parts Indices
	if run := s[i]; index > run.First {
		parts = append(parts, Run{run.First, index - run.Step, run.Step})
	}
	if run := s[i]; index < run.Last {
		parts = append(parts, Run{index + run.Step, run.Last, run.Step})
	}
	return slices.Concat(s[:i], parts, s[i+1:])
}
