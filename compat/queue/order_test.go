package queue

import (
	"math/rand/v2"
	"slices"
	"testing"

	"sloop/compat/job"
)

func TestDividingSortsAsComparingDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	v := &view{Site: Site{Tier: func(name string) int { return len(name) }}}
	rows := make([]Row, 500)
	for i := range rows {
		j := &job.Job{ID: job.ID(i + 1), State: job.Pending, Priority: random.Uint32N(50)}
		j.Partitions = []string{[]string{"gpu", "batch", "debug"}[random.IntN(3)]}
		if random.IntN(3) == 0 {
			j.State, j.StartTime = job.Running, job.Time(1000+1000*random.IntN(5))
		}
		rows[i] = Row{Job: j, view: v}
	}
	for _, sort := range []string{"P,t,-p", "-t,S,p", "p,N,-P", "-i", "u", ""} {
		keys, _ := JobFields().ParseOrder(sort)
		want := slices.SortedFunc(slices.Values(rows), func(a, b Row) int { return compare(keys, a, b) })
		got := slices.Clone(rows)
		sortRows(got, make([]Row, len(got)), keys)
		if !slices.Equal(got, want) {
			t.Errorf("sorting by %q differs", sort)
		}
	}
}
