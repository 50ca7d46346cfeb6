package sacctmgr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/compat/report"
	"sloop/spool/cluster"
)

// qosChange is a clause about a list of QOS: a whole new list, or else what to add and remove.
type qosChange struct {
	replaces              bool
	whole, added, removed []string
}

// readQOSChange takes a sign from the operator, or from before each name.
func (r reader) readQOSChange(c clause.Clause) (change qosChange, err error) {
	if c.Value == "" && !strings.HasSuffix(c.Text, "=") {
		return change, trouble(errors.New("You gave me an empty qos list"))
	}
	for _, name := range c.Names() {
		list := &change.whole
		switch {
		case c.Operator == clause.Add || name[0] == '+':
			list = &change.added
		case c.Operator == clause.Remove || name[0] == '-':
			list = &change.removed
		}
		name = strings.TrimLeft(name, "+-")
		if err := r.checkQOS(name); err != nil {
			return change, err
		}
		*list = append(*list, name)
	}
	change.replaces = change.added == nil && change.removed == nil && c.Operator == clause.Assign
	if change.whole != nil && !change.replaces {
		return change, trouble(errors.New("You can't set qos equal to something and then add or subtract from it in the same line"))
	}
	return change, nil
}

func (r reader) checkQOS(name string) error {
	if r.cluster.FindQOS(name) != nil {
		return nil
	}
	var names []string
	for _, qos := range r.cluster.QOS {
		names = append(names, qos.Name)
	}
	return trouble(fmt.Errorf("You gave a bad qos '%s'. Valid QOS's are %s", name, strings.Join(names, ",")))
}

// edited returns a list with some names and without others, or nil if it is left empty.
func edited(list, added, removed []string) []string {
	if list = append(cluster.Without(list, slices.Concat(added, removed)), added...); len(list) == 0 {
		return nil
	}
	return list
}

func (c qosChange) String() string { return sortedList(signed(c.whole, c.added, c.removed)) }

// signed lists a whole list's names as they are, and the others each after its sign.
func signed(whole, added, removed []string) []string {
	names := slices.Clone(whole)
	for _, name := range added {
		names = append(names, "+"+name)
	}
	for _, name := range removed {
		names = append(names, "-"+name)
	}
	return names
}

// qosList binds a list of QOS, to which apply makes each change.
func (r reader) qosList(apply func(qosChange), show func() string) binding {
	var given qosChange
	return binding{
		set: func(c clause.Clause) (err error) {
			if given, err = r.readQOSChange(c); err == nil {
				apply(given)
			}
			return err
		},
		show:   show,
		echo:   func() (string, bool) { return given.String(), true },
		isList: true,
	}
}

func (r reader) preempted(field *[]string) binding {
	return r.qosList(func(c qosChange) {
		if c.replaces {
			*field = c.whole
		} else {
			*field = edited(*field, c.added, c.removed)
		}
	}, func() string { return sortedList(*field) })
}

// grantedQOS changes an association's own list or, where it has none or is left with
// none, its differences from the inherited one.
func (r reader) grantedQOS(t *cluster.Terms) binding {
	return r.qosList(func(c qosChange) {
		if c.replaces {
			t.QOS, t.AddedQOS, t.RemovedQOS = c.whole, nil, nil
			return
		}
		if t.QOS != nil {
			t.QOS = edited(t.QOS, c.added, c.removed)
		}
		if t.QOS == nil {
			t.AddedQOS = edited(t.AddedQOS, c.added, c.removed)
			t.RemovedQOS = edited(t.RemovedQOS, c.removed, c.added)
		}
	}, func() string { return sortedList(signed(t.QOS, t.AddedQOS, t.RemovedQOS)) })
}

func (r reader) defaultQOS(field *string) binding {
	return binding{
		set: func(c clause.Clause) error {
			if *field = strings.ToLower(c.Value); c.Value == lift {
				*field = ""
			}
			if *field != "" && r.cluster.FindQOS(*field) == nil {
				return fmt.Errorf("You gave a bad default qos '%s'.  Use 'list qos' to get complete list.", c.Value)
			}
			return nil
		},
		show: func() string { return *field },
		echo: func() (string, bool) { return cmp.Or(*field, report.Null), true },
	}
}
