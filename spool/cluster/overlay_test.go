package cluster

import (
	"strings"
	"testing"

	"sloop/spool/codec"
)

// edit makes a change, and passes the overlay through the spool's encoding.
func edit(t *testing.T, o Overlay, base *Cluster, edits Edits) Overlay {
	t.Helper()
	next, err := o.With(base, &edits)
	if err != nil {
		t.Fatal(err)
	}
	var loaded Overlay
	if err := codec.Decode(codec.Append(nil, &next), &loaded); err != nil {
		t.Fatalf("cannot store %+v: %v", next, err)
	}
	return loaded
}

func TestUnchangedFieldsFollowTheFile(t *testing.T) {
	base := describe(t, labFile(t))
	short := *base.FindQOS("short")
	short.Priority, short.MaxJobs = 7, nil
	o := edit(t, Overlay{}, base, Edits{QOS: []QOS{short}})

	later := describe(t, strings.Replace(labFile(t), `"00:10:00"`, `"00:20:00"`, 1))
	short.MaxWall = 20
	same(t, "short", *o.Apply(later).FindQOS("short"), short)
	same(t, "the base", base, describe(t, labFile(t)))
	same(t, "changes after going back", len(edit(t, o, base, Edits{QOS: []QOS{*base.FindQOS("short")}}).QOS), 0)
}

func TestNewDefaultsReplaceTheOld(t *testing.T) {
	base := describe(t, labFile(t))
	gpu := *base.Partition("gpu")
	gpu.Default = true
	chem, _ := base.Association(AnyUser, nil, "chem")
	chem.Default = true
	c := edit(t, Overlay{}, base, Edits{Partitions: []Partition{gpu}, Associations: []Association{chem}}).Apply(base)
	usual, _ := c.Association("ada", nil, "")
	same(t, "defaults", []string{c.DefaultPartition().Name, usual.Account}, []string{"gpu", "chem"})
}

func TestOverlayOutlivesItsFile(t *testing.T) {
	base := describe(t, labFile(t))
	drained := *base.Node("gpu1")
	drained.Drain = true
	extra := base.NewPartition("extra")
	extra.Nodes, extra.QOS = []string{"gpu1", "node1"}, "high"
	o := edit(t, Overlay{}, base, Edits{
		Nodes: []Node{drained}, Partitions: []Partition{extra}, DeleteQOS: []string{"short"},
		Accounts:     []Account{NewAccount("genes", "chem")},
		Associations: []Association{{User: "ada", Account: "chem"}},
	})
	same(t, "granted QOS", o.Apply(base).Associations[0].QOS, []string{"normal", "high"})

	c := o.Apply(describe(t, "nodes = [{ names = 'node1', cpus = 1, memory = '1G' }]\nqos = [{ name = 'q' }]\naccounts = [{ name = 'a' }]"))
	if culprit, err := c.check(); err != nil {
		t.Errorf("%v: %v", culprit, err)
	}
	same(t, "nodes", c.Partition("extra").Nodes, []string{"node1"})
	same(t, "parent", c.Account("genes").Parent, RootAccount)
}

func TestUnsoundEditsAreRefused(t *testing.T) {
	base := describe(t, labFile(t))
	for want, edits := range map[string]Edits{
		"cannot be deleted":   {DeleteAccounts: []string{RootAccount}},
		"needs a node":        {DeleteNodes: keysOf(base.Nodes)},
		"there is no node":    {Reservations: []Reservation{{Name: "r", Nodes: []string{"x"}}}},
		"do not lead to root": {Accounts: []Account{NewAccount("chem", "physics"), NewAccount("physics", "chem")}},
		"is not a name":       {QOS: []QOS{NewQOS("a|b")}},
	} {
		if _, err := (Overlay{}).With(base, &edits); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIDsOutlastOtherChanges(t *testing.T) {
	base, err := Parse(Source{Text: []byte("accounts = [{ name = 'b' }, { name = 'c' }]"), Owner: "ada"})
	if err != nil {
		t.Fatal(err)
	}
	var overlay Overlay
	for _, edits := range []Edits{
		{Accounts: []Account{NewAccount("gone", "")}},
		{DeleteAccounts: []string{"gone", "b"}},
		{Accounts: []Account{NewAccount("a", "")}, Associations: []Association{NewAssociation("ada", "a")}},
	} {
		overlay, err = overlay.With(base, &edits)
		if err != nil {
			t.Fatal(err)
		}
	}
	c := overlay.Apply(base)
	got := [...]int{c.AssociationNumber("c", "", ""), c.AssociationNumber("c", "ada", ""), c.AssociationNumber("a", "", ""), c.AssociationNumber("a", "ada", "")}
	if want := [...]int{4, 6, 8, 9}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
