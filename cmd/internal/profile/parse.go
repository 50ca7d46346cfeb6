package profile

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/offline"
	"sloop/cmd/internal/preset"
	"sloop/cmd/internal/shell"
	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/compat/message"
	"sloop/compat/sitepath"
	"sloop/spool/cluster"
	"sloop/spool/supervise/standin"
)

// parser is the reading of one profile.
type parser struct {
	Profile
	dir string
	// env is the submitter's, with the variables read so far.
	env *jobenv.Env
	// applied is set where that has the profile's variables already, and perhaps a job's changes to them.
	applied bool
}

// Parse reads the profile at an absolute path, for a submitter with the given environment.
// An error names the file, the line and the key.
func Parse(file string, text []byte, environment []string) (*Profile, error) {
	if len(text) > maxSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d KiB", file, maxSize>>10)
	}
	p := &parser{dir: path.Dir(file), env: jobenv.NewEnv(environment)}
	p.Site.Profile, p.applied = file, p.env.Get(AppliedVariable) == file
	root, err := cluster.ReadTOML(text)
	if err == nil {
		err = p.read(root)
	}
	if err != nil {
		return nil, errors.New(message.Printable(file + ":" + err.Error()))
	}
	return &p.Profile, nil
}

// key is one of the top table's.
type key struct {
	name string
	// table is set for one whose entries are each given to read.
	table bool
	read  func(cluster.Value) error
}

// keys has the variables first, since the other values may use them.
func (p *parser) keys() []key {
	return []key{
		{"variables", true, p.readVariable}, {"cluster", false, p.readCluster}, {"source", false, p.readSources},
		{"paths", true, p.readMap}, {"conda", true, p.readConda}, {"commands", true, p.readCommand},
	}
}

func (p *parser) read(root cluster.Value) error {
	keys := p.keys()
	for _, v := range root.Items() {
		if !slices.ContainsFunc(keys, func(k key) bool { return k.name == v.Keyword() }) {
			return v.Blame(unknownKey(v))
		}
	}
	for _, k := range keys {
		for _, v := range root.Items() {
			if v.Keyword() == k.name {
				if err := k.readValue(v); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func unknownKey(v cluster.Value) error {
	if slices.Contains(strings.Fields("nodes partitions modules host site qos accounts users"), v.Keyword()) {
		return errors.New(`this belongs in a cluster.toml, which cluster = "FILE" names`)
	}
	return errors.New("unknown key; a profile has cluster, source, [variables], [paths], [conda] and [commands]")
}

func (k key) readValue(v cluster.Value) error {
	if !k.table {
		return v.Blame(k.read(v))
	}
	if !v.IsTable() {
		return v.Blame(fmt.Errorf("write [%s] on a line of its own, and its entries below it", k.name))
	}
	for _, entry := range v.Items() {
		// In TOML, all that follows a table's header is in the table.
		if entry.Key() == "source" || entry.Key() == "cluster" {
			return entry.Blame(fmt.Errorf("here this is an entry of [%s]: move it above the first table", k.name))
		}
		if err := k.read(entry); err != nil {
			return entry.Blame(err)
		}
	}
	return nil
}

func textOf(v cluster.Value) (string, error) {
	text, ok := v.Text()
	switch {
	case v.IsTable():
		return "", errors.New(`this takes text, not a table (a key with a dot needs quotes, as in "python3.11")`)
	case !ok:
		return "", errors.New("this takes text, not a list")
	case strings.ContainsRune(text, 0):
		return "", errors.New("this has a NUL character")
	}
	return text, nil
}

// expand replaces a leading ~, $NAME, ${NAME} and ${NAME:-default}. $$ is a dollar sign.
func (p *parser) expand(text string) (expanded string, err error) {
	if strings.Contains(strings.ReplaceAll(text, "$$", ""), "$(") {
		return "", errors.New("no command is run here: put $(...) in a file to source, or write $$ for a dollar sign")
	}
	expanded = sitepath.Expand(sitepath.HomeAsVariable(text), func(name string, hasDefault bool) string {
		value := p.env.Get(name)
		switch {
		case name == "$":
			return name
		case name == projectVariable:
			return p.dir
		case name == "USER" && value == "":
			return offline.Me().User // Containers often leave it out.
		case !shell.IsName(name):
			err = fmt.Errorf("${%s} is not expanded here: write $NAME, ${NAME} or ${NAME:-DEFAULT}", name)
		case value == "" && !hasDefault:
			err = fmt.Errorf("$%s has no value when the job is submitted; write ${%[1]s:-DEFAULT}, or $$ for a dollar sign", name)
		}
		return value
	})
	if len(expanded) > maxSize {
		return "", errors.New("this expands to more than 128 KiB")
	}
	return expanded, err
}

func (p *parser) expanded(v cluster.Value) (string, error) {
	text, err := textOf(v)
	if err != nil {
		return "", err
	}
	return p.expand(text)
}

// absolute starts a relative path from the profile's directory.
func (p *parser) absolute(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(p.dir, name)
}

func (p *parser) readVariable(v cluster.Value) error {
	name := v.Key()
	switch {
	case !shell.IsName(name):
		return errors.New("a variable's name has only letters, digits and underscores")
	case strings.HasPrefix(name, "SLOOP_"):
		return errors.New("a profile sets the site's variables, and not sloop's own")
	}
	value := p.env.Get(name)
	if !p.applied || !p.env.Has(name) {
		var err error
		value, err = p.expanded(v)
		if err != nil {
			return err
		}
	}
	p.env.Set(name, value)
	p.Variables = append(p.Variables, name+"="+value)
	return nil
}

func (p *parser) readCluster(v cluster.Value) error {
	if v.IsTable() {
		return errors.New(`write cluster = "FILE" or "PRESET", and describe the cluster in that file`)
	}
	name, err := p.expanded(v)
	if err != nil {
		return err
	}
	_, isPreset := preset.Text(name)
	switch info, err := os.Stat(p.absolute(name)); {
	case err == nil && !info.IsDir():
		p.Cluster = p.absolute(name)
	case isPreset:
		p.Cluster = name
	default:
		return fmt.Errorf("%q is neither a file nor a preset (%s)", name, strings.Join(preset.Names(), ", "))
	}
	return nil
}

func (p *parser) readSources(v cluster.Value) error {
	files := v.Items()
	if _, single := v.Text(); single {
		files = []cluster.Value{v}
	} else if v.IsTable() {
		return errors.New(`write source = ["FILE"]; to stand in for a file that a script sources, map it under [paths]`)
	}
	for _, file := range files {
		name, err := p.expanded(file)
		if err != nil {
			return file.Blame(err)
		}
		name = p.absolute(name)
		if info, err := os.Stat(name); err != nil || info.IsDir() || strings.Contains(name, "\n") {
			return file.Blame(fmt.Errorf("there is no file %s", name))
		}
		p.Sources = append(p.Sources, name)
	}
	return nil
}

func (p *parser) readMap(v cluster.Value) error {
	site, err := p.expand(v.Key())
	if err != nil {
		return err
	}
	m := job.PathMap{Path: path.Clean(site)}
	if v.IsTable() {
		err = p.readMapTable(&m, v)
	} else {
		m.Here, err = p.expanded(v)
	}
	if err != nil {
		return err
	}
	if err := sitepath.CheckExpanded(m.Here); err != nil {
		return err
	}
	if m.Here != "" {
		m.Here = p.absolute(m.Here)
	}
	if err := m.Check(); err != nil {
		return err
	}
	if _, err := os.Stat(m.Here); m.ReadOnly && err != nil {
		return fmt.Errorf("a read-only path needs something to show, and %q is not there", m.Here)
	}
	p.Maps = append(p.Maps, m)
	return nil
}

func (p *parser) readMapTable(m *job.PathMap, table cluster.Value) (err error) {
	for _, v := range table.Items() {
		switch v.Keyword() {
		case "here":
			m.Here, err = p.expanded(v)
		case "read_only", "readonly":
			text, _ := v.Text()
			m.ReadOnly, err = strconv.ParseBool(text)
			if err != nil {
				err = errors.New("this takes true or false")
			}
		default:
			err = errors.New("unknown key; a path has here and read_only")
		}
		if err != nil {
			return v.Blame(err)
		}
	}
	return nil
}

func (p *parser) readConda(v cluster.Value) error {
	name, err := p.expand(v.Key())
	if err != nil {
		return err
	}
	here, err := p.expanded(v)
	switch {
	case err != nil:
		return err
	case strings.ContainsAny(name, "=\n") || strings.Contains(here, "\n"):
		return errors.New("an environment whose name holds = or a newline cannot be mapped")
	case here == "":
		return errors.New("give the name or the directory of an environment on this machine")
	case strings.Contains(here, "/") || strings.HasPrefix(here, ".") || exists(p.absolute(here)+"/pyvenv.cfg") || exists(p.absolute(here)+"/conda-meta"):
		here = p.absolute(here)
	}
	if p.Conda == nil {
		p.Conda = map[string]string{}
	}
	p.Conda[name] = here
	return nil
}

func (p *parser) readCommand(v cluster.Value) error {
	text, err := textOf(v)
	switch name := v.Key(); {
	case err != nil:
		return err
	case strings.Contains(name, "/"):
		return errors.New("a stand-in is found on PATH; map a program that is called by its path under [paths]")
	case !standin.IsCommandName(name):
		return errors.New("this is not the name of a command")
	case slices.Contains([]string{"module", "ml"}, name):
		return errors.New("modules are listed in a cluster.toml")
	case strings.TrimSpace(text) == "":
		return errors.New(`give a command; "true" does nothing`)
	}
	if p.Commands == nil {
		p.Commands = map[string]string{}
	}
	p.Commands[v.Key()] = text
	return nil
}
