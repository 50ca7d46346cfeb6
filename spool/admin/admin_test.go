package admin

import (
	"slices"
	"strings"
	"testing"
	"time"

	"sloop/compat/job"
	"sloop/compat/setting"
	"sloop/spool/cluster"
)

var verbs = []Verb{UpdateNodes, CreatePartition, UpdatePartition, DeletePartition, CreateReservation, UpdateReservation, DeleteReservation}

// site is a cluster of two nodes that takes the edits made to it.
type site struct {
	base    *cluster.Cluster
	overlay cluster.Overlay
	jobs    []*job.Job
}

func newSite(t testing.TB) *site {
	base, err := cluster.Parse(cluster.Source{
		Text: []byte("[[nodes]]\nnames = 'n[1-2]'\ncpus = 2\nmemory = '1G'\n"), Host: cluster.Host{Name: "box", CPUs: []int{0}, Memory: 1000},
	})
	if err != nil {
		t.Fatal(err)
	}
	return &site{base: base}
}

func (s *site) do(verb Verb, name, line string) Reply {
	now := time.Unix(1_800_000_000, 0)
	request := &Request{Verb: verb, Name: setting.Setting{Text: "x=" + name, Value: name}, Settings: setting.Parse(strings.Fields(line))}
	request.Resolve(now, func(user string) bool { return user == "ada" }, func(string) bool { return false })
	return Do(State{
		Cluster: s.overlay.Apply(s.base), Now: job.TimeOf(now), Unfinished: func() []*job.Job { return s.jobs },
		Edit: func(edits *cluster.Edits) (err error) {
			s.overlay, err = s.overlay.With(s.base, edits)
			return err
		},
	}, request)
}

func TestReservationsTakeOnlyWhatIsFree(t *testing.T) {
	s := newSite(t)
	s.jobs = []*job.Job{{State: job.Running, Allocation: &job.Allocation{Shares: []job.Share{{Node: "n1", CPUs: []int{0}}}}}}
	const one = "starttime=now duration=60 users=ada nodecnt=1"
	if reply := s.do(CreateReservation, "", one); reply.Output != "Reservation created: ada_1\n" {
		t.Fatalf("the first gave %+v", reply)
	}
	if nodes := s.overlay.Apply(s.base).Reservation("ada_1").Nodes; !slices.Equal(nodes, []string{"n2"}) {
		t.Errorf("it has %v", nodes)
	}
	if reply := s.do(CreateReservation, "second", one); !strings.HasSuffix(reply.Error, string(job.ErrNodesBusy)) {
		t.Errorf("the second gave %+v", reply)
	}
	if reply := s.do(UpdateReservation, "ada_1", "users+=nobody"); !strings.HasSuffix(reply.Error, string(job.ErrInvalidUser)) {
		t.Errorf("a user whom the host lacks gave %+v", reply)
	}
}

func TestEveryKeyCanBeTyped(t *testing.T) {
	checkReachable(t, nodeKeys())
	checkReachable(t, partitionKeys())
	checkReachable(t, reservationKeys())
}

// checkReachable fails if an earlier row takes the full name of a later one.
func checkReachable[T any](t *testing.T, table []setting.Key[T]) {
	for _, k := range table {
		if found, _ := setting.Find(table, k.Name); found.Keyword != k.Keyword {
			t.Errorf("%s is taken for %s", k.Name, found.Name)
		}
	}
}

// FuzzDo matters because a panic here ends the dispatcher.
func FuzzDo(f *testing.F) {
	for _, seed := range []string{"nodes+=n[1-2] flags=-maint duration=5", "state=dr reason=x", "starttime=now duration=1 users=ada corecnt=3"} {
		f.Add("r", seed, "nodecnt=2")
	}
	f.Fuzz(func(t *testing.T, name, first, second string) {
		s := newSite(t)
		s.do(CreateReservation, "r", "starttime=now+60 duration=60 users=ada nodecnt=1")
		for _, verb := range verbs {
			s.do(verb, name, first)
			s.do(verb, name, second)
		}
	})
}
