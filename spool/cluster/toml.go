package cluster

// Value is a value of any TOML file that users write, read as forgivingly as a
// cluster.toml is, and able to tell where it was written.
type Value struct{ v *value }

// ReadTOML returns a file's top table. An error begins with its line, as in "3: ...".
func ReadTOML(text []byte) (Value, error) {
	root, err := readDocument(text)
	return Value{root}, err
}

// Key is the value's key as it was written. An element has that of its list.
func (v Value) Key() string { return v.v.name }

// Keyword is Key in lower case, with underscores for hyphens.
func (v Value) Keyword() string { return canonical(v.v.name) }

// Text is a scalar's.
func (v Value) Text() (text string, ok bool) { return v.v.text, v.v.shape == scalarShape }

// IsTable tells a table from a scalar or a list.
func (v Value) IsTable() bool { return v.v.shape == tableShape }

// Items are a table's values or a list's elements, in the file's order.
func (v Value) Items() []Value {
	items := make([]Value, len(v.v.items))
	for i, item := range v.v.items {
		items[i] = Value{item}
	}
	return items
}

// Blame puts the value's line and key before err, unless that is nil or has them already.
func (v Value) Blame(err error) error { return v.v.blame(err) }
