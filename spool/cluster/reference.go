package cluster

// Section documents one kind of table in cluster.toml. In its texts, backquotes
// mark what is typed.
type Section struct {
	Header, Meaning string
	Keys            []Key
}

// Key documents one key of a Section.
type Key struct{ Name, Type, Default, Meaning string }

// Reference lists everything that cluster.toml can hold.
func Reference() []Section {
	var reference []Section
	for _, s := range new(draft).sections() {
		documented := Section{Header: s.header, Meaning: s.meaning}
		for _, k := range s.keys {
			documented.Keys = append(documented.Keys, Key{k.name, k.kind, k.usual, k.meaning})
		}
		reference = append(reference, documented)
	}
	return reference
}
