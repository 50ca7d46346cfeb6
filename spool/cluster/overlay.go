package cluster

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// Overlay holds the changes that administrators made by command. It lies over the
// file field by field, so a field that no command changed still follows the file.
// The zero Overlay changes nothing.
type Overlay struct {
	Nodes         []Change[Node]
	Partitions    []Change[Partition]
	Reservations  []Change[Reservation]
	QOS           []Change[QOS]
	Accounts      []Change[Account]
	Associations  []Change[Association]
	Users         []Change[User]
	OtherClusters []Change[OtherCluster]
	WCKeys        []Change[WCKey]
	// LastID is the highest id given to an account or an association, which is not given again.
	LastID int
}

// Change is what became of one entry.
type Change[T keyed] struct {
	Key string
	// Entry is nil if the entry was deleted.
	Entry *T
	// Fields names those of Entry that differ from the file's. It is empty for an
	// entry that the file did not have.
	Fields []string
}

func (c Change[T]) key() string { return c.Key }

// With returns the overlay that results from making edits on top of o and base.
func (o Overlay) With(base *Cluster, edits *Edits) (Overlay, error) {
	if slices.Contains(edits.DeleteAccounts, RootAccount) || slices.Contains(edits.DeleteQOS, NormalQOS) {
		return o, errors.New("the root account and the normal QOS cannot be deleted")
	}
	current, deleted := o.Apply(base), keysOf(edits.DeleteAssociations)
	edits, lastID := edits.numbered(current, o.LastID)
	next := Overlay{
		Nodes:         record(o.Nodes, base.Nodes, edits.Nodes, edits.DeleteNodes),
		Partitions:    record(o.Partitions, base.Partitions, withOldDefaultPartition(current, edits.Partitions), edits.DeletePartitions),
		Reservations:  record(o.Reservations, base.Reservations, edits.Reservations, edits.DeleteReservations),
		QOS:           record(o.QOS, base.QOS, edits.QOS, edits.DeleteQOS),
		Accounts:      record(o.Accounts, base.AllAccounts(), edits.Accounts, edits.DeleteAccounts),
		Associations:  record(o.Associations, base.Associations, withOldDefaultAssociations(current, edits.Associations, deleted), deleted),
		Users:         record(o.Users, base.Users, edits.Users, edits.DeleteUsers),
		OtherClusters: record(o.OtherClusters, base.OtherClusters, edits.OtherClusters, edits.DeleteOtherClusters),
		WCKeys:        record(o.WCKeys, base.WCKeys, edits.WCKeys, keysOf(edits.DeleteWCKeys)),
		LastID:        lastID,
	}
	result := next.lay(base)
	if len(result.Nodes) == 0 || base.Open && len(result.Nodes) > 1 {
		return o, errors.New("a cluster needs a node, and the open cluster has only the host")
	}
	if culprit, err := result.checker().entries(edits); err != nil {
		return o, fmt.Errorf("%s: %w", culprit.key(), err)
	}
	return next, nil
}

// withOldDefaultPartition adds to puts the unmarking that a new default implies.
func withOldDefaultPartition(current *Cluster, puts []Partition) []Partition {
	old := current.DefaultPartition()
	if old == nil || !slices.ContainsFunc(puts, func(p Partition) bool { return p.Default && p.Name != old.Name }) {
		return puts
	}
	unmarked := *old
	unmarked.Default = false
	return append([]Partition{unmarked}, puts...)
}

// withOldDefaultAssociations adds to puts the unmarking that new defaults imply.
func withOldDefaultAssociations(current *Cluster, puts []Association, deleted []string) []Association {
	moved := map[string]string{}
	for _, a := range puts {
		if a.Default {
			moved[a.User] = a.Account
		}
	}
	var all []Association
	for _, a := range current.Associations {
		if a.Default && moved[a.User] != "" && !slices.Contains(deleted, a.key()) {
			all = append(all, a)
		}
	}
	all = append(all, puts...)
	for i, a := range all {
		if usual := moved[a.User]; usual != "" {
			all[i].Default = a.Account == usual
		}
	}
	return all
}

// record returns changes after the deletions and then the puts. A change that
// leads back to the file's entry is forgotten.
func record[T keyed](changes []Change[T], base, puts []T, deletions []string) []Change[T] {
	changes = slices.Clone(changes)
	inFile, recorded := indexOf(base), indexOf(changes)
	note := func(change Change[T]) {
		if i, ok := recorded[change.Key]; ok {
			changes[i] = change
		} else {
			recorded[change.Key], changes = len(changes), append(changes, change)
		}
	}
	needless := map[string]bool{}
	for _, key := range deletions {
		_, declared := inFile[key]
		needless[key] = !declared
		note(Change[T]{Key: key})
	}
	for _, put := range puts {
		change := Change[T]{Key: put.key(), Entry: &put}
		i, declared := inFile[change.Key]
		if declared {
			change.Fields = differingFields(base[i], put)
		}
		needless[change.Key] = declared && len(change.Fields) == 0
		note(change)
	}
	return slices.DeleteFunc(changes, func(c Change[T]) bool { return needless[c.Key] })
}

func differingFields[T keyed](a, b T) []string {
	var names []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		x, y := reflect.ValueOf(a).FieldByIndex(field.Index), reflect.ValueOf(b).FieldByIndex(field.Index)
		if !field.Anonymous && !reflect.DeepEqual(x.Interface(), y.Interface()) {
			names = append(names, field.Name)
		}
	}
	return names
}

// Apply returns base with the changes made. Whatever the file has become since,
// the result is sound: a change to an entry that is gone is passed over, and so
// is a reference to one.
func (o Overlay) Apply(base *Cluster) *Cluster {
	if len(o.Nodes)+len(o.Partitions)+len(o.Reservations)+len(o.QOS)+len(o.Accounts)+len(o.Associations)+len(o.Users)+len(o.OtherClusters)+len(o.WCKeys) == 0 {
		return base
	}
	c := o.lay(base)
	if len(c.Nodes) == 0 || c.Open && len(c.Nodes) > 1 {
		c.Nodes = slices.Clone(base.Nodes)
	}
	c.mend()
	return c
}

// lay returns a cluster with lists of its own, whose references may dangle.
func (o Overlay) lay(base *Cluster) *Cluster {
	c := *base
	c.Nodes = overlaid(base.Nodes, o.Nodes)
	c.Partitions = overlaid(base.Partitions, o.Partitions)
	c.Reservations = overlaid(base.Reservations, o.Reservations)
	c.QOS = overlaid(base.QOS, o.QOS)
	c.Accounts, c.Detached = nil, nil
	for _, a := range overlaid(base.AllAccounts(), o.Accounts) {
		if a.Detached && a.Name != RootAccount {
			c.Detached = append(c.Detached, a)
		} else {
			c.Accounts = append(c.Accounts, a)
		}
	}
	c.Associations = overlaid(base.Associations, o.Associations)
	c.Users = overlaid(base.Users, o.Users)
	c.OtherClusters, c.WCKeys = overlaid(base.OtherClusters, o.OtherClusters), overlaid(base.WCKeys, o.WCKeys)
	return &c
}

func overlaid[T keyed](base []T, changes []Change[T]) []T {
	list, inFile, deleted := slices.Clone(base), indexOf(base), map[string]bool{}
	for _, change := range changes {
		switch i, declared := inFile[change.Key]; {
		case change.Entry == nil:
			deleted[change.Key] = true
		case len(change.Fields) == 0 && declared:
			list[i] = *change.Entry
		case len(change.Fields) == 0:
			list = append(list, *change.Entry)
		case declared:
			from, to := reflect.ValueOf(change.Entry).Elem(), reflect.ValueOf(&list[i]).Elem()
			for _, name := range change.Fields {
				if field := to.FieldByName(name); field.IsValid() {
					field.Set(from.FieldByName(name))
				}
			}
		}
	}
	return slices.DeleteFunc(list, func(item T) bool { return deleted[item.key()] })
}
