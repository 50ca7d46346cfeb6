package sacctmgr

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"sloop/compat/clause"
	"sloop/compat/message"
	"sloop/spool/accounts"
	"sloop/spool/cluster"
)

// fileOptions reads Cluster= and File=. A bare word is what bare names.
func fileOptions(words []string, bare string) (name, path string, err error) {
	for _, word := range words {
		c := clause.Parse(word)
		switch {
		case c.IsFlag("Clean"):
			return "", "", accounts.Lacking("sacctmgr load clean: delete the accounts first")
		case c.Operator == clause.Bare:
			c = clause.Parse(bare + "=" + word)
		}
		switch {
		case c.Is("C|luster"):
			name = strings.ToLower(c.Value)
		case c.Is("F|ile"):
			path = c.Value
		default:
			return "", "", errors.New(" Unknown option: " + word)
		}
	}
	return name, path, nil
}

func (m *manager) dump(words []string) error {
	name, path, err := fileOptions(words, "Cluster")
	if err == nil && name == "" {
		err = errors.New(" We need a cluster to dump.")
	}
	if err == nil {
		err = m.fetch()
	}
	if err != nil {
		return err
	}
	if name != m.Cluster.Name && !m.Cluster.HasOtherCluster(name) {
		return fmt.Errorf(" Cluster %s doesn't exist.", name)
	}
	if path == "" {
		path = "./" + name + ".cfg"
		m.call.Printf(" No filename given, using %s.\n", path)
	}
	text := "# The accounts, users and QOS of a cluster, which `sacctmgr load` reads back.\n# An account or a user belongs to the last Parent above it.\n"
	for _, line := range m.Dump() {
		text += line.String() + "\n"
		m.call.Infof("%s", line)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		return fmt.Errorf("Can't open file %s, %s", path, message.Strerror(err))
	}
	return nil
}

func readDump(path string) (lines []accounts.DumpLine, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf(" Unable to read %q: %s", path, message.Strerror(err))
	}
	for number, text := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		line, ok := accounts.ParseDumpLine(text)
		switch text = strings.TrimSpace(text); {
		case ok:
			lines = append(lines, line)
		case text != "" && text[0] != '#':
			return nil, fmt.Errorf(" Misformatted line(%d): %s", number+1, text)
		}
	}
	return lines, nil
}

// load makes the changes one at a time, and stops at the first that is refused.
func (m *manager) load(words []string) error {
	name, path, err := fileOptions(words, "File")
	if err == nil && path == "" {
		err = errors.New(" No filename given, specify one with file=''")
	}
	if err != nil {
		return err
	}
	lines, err := readDump(path)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(lines, func(l accounts.DumpLine) bool { return l.Kind == accounts.DumpedCluster })
	if at < 0 {
		return errors.New(" You need to specify a cluster name first with 'Cluster - $NAME' in your file")
	}
	m.call.Printf("For cluster %s\n", cmp.Or(name, lines[at].Name))
	if !m.immediate && !m.confirm("Would you like to commit changes?") {
		m.call.Printf(" Changes Discarded\n")
		return nil
	}
	if err := m.fetch(); err != nil {
		return err
	}
	before := fmt.Sprint(m.Dump())
	if err := m.loadLines(lines); err != nil {
		return err
	}
	if fmt.Sprint(m.Dump()) == before {
		m.call.Printf(" Nothing new added.\n")
	}
	return nil
}

func (m *manager) loadLines(lines []accounts.DumpLine) error {
	// A line may name a QOS, or an account to coordinate, that a later one adds.
	var first, last []accounts.DumpLine
	for _, line := range lines {
		if line.Kind == accounts.DumpedQOS {
			first = append(first, accounts.DumpLine{Kind: line.Kind, Name: line.Name})
		}
		if copied := line; line.Kind == accounts.DumpedParent || copied.Take("Coord|inator") != "" {
			last = append(last, line)
		}
	}
	parent := cluster.RootAccount
	for _, line := range slices.Concat(first, lines, last) {
		if line.Kind == accounts.DumpedParent {
			parent = strings.ToLower(line.Name)
		}
		if err := m.loadLine(line, parent); err != nil {
			return err
		}
	}
	return nil
}

func (m *manager) loadLine(line accounts.DumpLine, parent string) error {
	commands := m.Commands(line, parent)
	for _, words := range commands {
		reply, err := m.decide(&accounts.Request{Verb: accounts.Verb(words[0]), Words: words[1:]})
		if err != nil {
			return err
		}
		if reply.Error != "" || reply.Failed && words[0] == string(accounts.Add) {
			return fmt.Errorf("%s%s Problem with the line %s", reply.Output, reply.Error, line)
		}
		if words[0] == string(accounts.Add) {
			m.call.Printf("%s", reply.Output)
		}
	}
	if commands == nil {
		return nil
	}
	return m.fetch()
}
