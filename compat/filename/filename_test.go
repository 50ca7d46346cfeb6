package filename

import (
	"testing"

	"sloop/compat/job"
)

func TestExpand(t *testing.T) {
	plain := &job.Job{ID: 7, Request: job.Request{Name: "n%j"}, Owner: job.Owner{User: "ada"}}
	task := &job.Job{ID: 9, ArrayID: 8, ArrayTasks: job.Single(12)}
	step := Subject{Job: plain, Step: 2, Node: "gpu1.example.org", NodeIndex: 1, Rank: 5}
	for _, c := range []struct {
		subject       Subject
		pattern, want string
	}{
		{Batch(plain), "%x-%u-%j-%J-%s-%N", "n%j-ada-7-7-batch-(null)"},
		{Batch(plain), "%A_%a_%b", "7_4294967294_4"},
		{Batch(task), "%A_%3a_%b_%j", "8_012_2_9"},
		{Batch(plain), "%4j,%12j,%99999999999999999999j,%8u", "0007,0000000007,0000000007,ada"},
		{Batch(plain), "100%%,%%j,%%%j,%z,%5z,end%", "100%,%j,%7,%z,%5z,end"},
		{Batch(plain), "%S", job.SLUID(7, 0)},
		{Batch(plain), `a\%j,%j`, "a%j,%j"},
		{step, "%J,%2s,%N,%n,%3t,%a", "7.2,02,gpu1,1,005,0"},
	} {
		if got := c.subject.Expand(c.pattern); got != c.want {
			t.Errorf("%q gave %q, want %q", c.pattern, got, c.want)
		}
	}
}

func TestPaths(t *testing.T) {
	j := &job.Job{ID: 9, ArrayID: 8, ArrayTasks: job.Single(1), Request: job.Request{WorkDir: "/work/"}}
	if got, want := Paths(j), (Streams{Null, "/work/slurm-8_1.out", "/work/slurm-8_1.out"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	j.Stdin, j.Stdout, j.Stderr = "../in", "none", "/logs/%j"
	if got, want := Paths(j), (Streams{"/work/../in", Null, "/logs/9"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzExpand(f *testing.F) {
	for _, seed := range []string{"%j", "%%t", `a\%t\`, "%3t%", "%12", "%5%n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		one := Subject{Job: &job.Job{ID: 1}, Node: "a"}
		other := Subject{Job: one.Job, Node: "b", NodeIndex: 1, Rank: 1}
		if got := one.Expand(Literal(pattern)); got != pattern {
			t.Errorf("the literal of %q gave %q", pattern, got)
		}
		if differ := one.Expand(pattern) != other.Expand(pattern); differ != PerTask(pattern) {
			t.Errorf("PerTask(%q) is %v", pattern, !differ)
		}
	})
}
