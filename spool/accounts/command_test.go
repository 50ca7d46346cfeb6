package accounts

import (
	"slices"
	"strings"
	"testing"

	"sloop/compat/clause"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
)

// site is a cluster that takes the edits made to it, on a host with one user, Ada.
type site struct {
	base    *cluster.Cluster
	overlay cluster.Overlay
	edits   int
}

func (*site) IsUser(name string) bool { return name == "Ada" }

func (s *site) Groups(user string) []string {
	if s.IsUser(user) {
		return []string{"staff"}
	}
	return nil
}

func (*site) Charges([]string) ([]Charge, error) { return []Charge{{"Ada", "undeclared"}}, nil }

func newSite(t testing.TB, config string) *site {
	base, err := cluster.Parse(cluster.Source{Text: []byte(config), Host: cluster.Host{Name: "box", CPUs: []int{0}, Memory: 1000}})
	if err != nil {
		t.Fatal(err)
	}
	return &site{base: base}
}

// do answers the questions as sacctmgr does.
func (s *site) do(t testing.TB, request *Request) Reply {
	for range 10 {
		edits := s.edits
		reply := Do(State{
			Cluster: s.overlay.Apply(s.base), Unfinished: func() []*job.Job { return nil }, Privileged: true,
			ForgetUsage: func([]sched.Payer) error { return nil },
			Edit: func(edits *cluster.Edits) (err error) {
				s.edits++
				s.overlay, err = s.overlay.With(s.base, edits)
				return err
			},
		}, request)
		if reply.Questions == nil {
			return reply
		}
		if err := request.Facts.Answer(reply.Questions, s); err != nil || s.edits != edits {
			t.Fatalf("a change was made with questions open, or: %v", err)
		}
	}
	t.Fatal("the questions do not end")
	return Reply{}
}

const staffAccount = "[[accounts]]\nname = 'lab'\ngroups = ['staff']\n[[accounts]]\nname = 'other'\n"

func TestAUserKeepsWhatAGroupGave(t *testing.T) {
	s := newSite(t, staffAccount)
	if reply := s.do(t, &Request{Verb: Add, Words: strings.Fields("user Ada account=other")}); reply.Failed {
		t.Fatalf("%+v", reply)
	}
	var held []string
	for _, a := range s.overlay.Apply(s.base).AssociationsOf("Ada", nil) {
		held = append(held, a.Account)
	}
	if !slices.Equal(held, []string{"lab", "other"}) {
		t.Errorf("Ada has %v", held)
	}
}

func TestOnlyTheAgreedChangeIsMade(t *testing.T) {
	s := newSite(t, staffAccount)
	request := &Request{Verb: Delete, Words: strings.Fields("account other,third"), Ask: true}
	request.Agreed = s.do(t, request).Proposal
	s.do(t, &Request{Verb: Add, Words: strings.Fields("account third")})

	request.Agreed = s.do(t, request).Proposal
	if s.edits != 1 || !strings.Contains(request.Agreed, "third") {
		t.Fatalf("after %d edits the proposal is %q", s.edits, request.Agreed)
	}
	if reply := s.do(t, request); reply != (Reply{}) || s.overlay.Apply(s.base).HasAccount("third") {
		t.Errorf("the second yes gave %+v", reply)
	}
}

// FuzzDo matters because a panic here ends the dispatcher.
func FuzzDo(f *testing.F) {
	for _, seed := range [][2]string{
		{"user Ada account=lab,other defaultaccount=other qos+=normal partition=main", "user Ada where account=lab set maxjobs=2 defaultaccount=lab"},
		{"qos fast preempt=normal flags+=deny maxtres=cpu=2 maxwall=5", "qos fast,normal set preempt+=fast rawusage=0"},
		{"account sub parent=lab defaultqos=normal", "account lab set parent=other grptres+=cpu=1"},
		{"coordinator Ada account=lab", "cluster set qos-=normal"},
	} {
		f.Add(seed[0], seed[1], true)
	}
	f.Fuzz(func(t *testing.T, first, second string, declared bool) {
		s := newSite(t, map[bool]string{true: staffAccount}[declared])
		for _, verb := range []Verb{Add, Modify, Delete} {
			s.do(t, &Request{Verb: verb, Words: clause.Words(first)})
			s.do(t, &Request{Verb: verb, Words: clause.Words(second)})
		}
	})
}
