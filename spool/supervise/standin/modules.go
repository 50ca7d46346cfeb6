package standin

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/jobenv"
	"sloop/spool/cluster"
)

const (
	// ModulesVariable, set to anything, chooses the stand-in over the host's
	// module system. It is SiteModules where the cluster lists its modules.
	ModulesVariable = "SLOOP_MODULES"
	SiteModules     = "site"

	loadedVariable = "LOADEDMODULES"
)

// Modules is the module command of one shell, for the length of one call.
type Modules struct {
	// Known is every module there is. If it is nil, any name loads, and does nothing.
	Known map[string]cluster.Module
	Env   *jobenv.Env
	// Messages takes what is for the user to read.
	Messages io.Writer
	// Pretended is set once a module was loaded that does nothing.
	Pretended bool

	changed []string
}

// ml is the short form of Module: it lists, loads "name" and unloads "-name".
func (m *Modules) ml(args []string) error {
	words := slices.DeleteFunc(slices.Clone(args), isMLOption)
	if len(words) == 0 {
		return m.Module([]string{"list"})
	}
	if m.verb(words[0]) != nil {
		return m.Module(words)
	}
	var wanted []string
	for _, word := range words {
		if name, unload := strings.CutPrefix(word, "-"); unload {
			m.unload(name)
		} else {
			wanted = append(wanted, word)
		}
	}
	return m.load(wanted)
}

// isMLOption tells an option from "-name", which unloads.
func isMLOption(word string) bool {
	return strings.HasPrefix(word, "--") || len(word) == 2 && word[0] == '-'
}

// Module does what its arguments say. Options only change how a real one prints.
func (m *Modules) Module(args []string) error {
	if len(args) > 0 && args[0] == "ml" {
		return m.ml(args[1:])
	}
	words := slices.DeleteFunc(slices.Clone(args), func(word string) bool { return strings.HasPrefix(word, "-") })
	if len(words) == 0 {
		return m.help(nil)
	}
	do := m.verb(words[0])
	if do == nil {
		return fmt.Errorf("unknown subcommand %q", words[0])
	}
	return do(words[1:])
}

// ErrNo is the answer of is-loaded and is-avail, which print nothing.
var ErrNo = errors.New("no")

func (m *Modules) verb(word string) func([]string) error {
	switch word {
	case "load", "add", "lo":
		return m.load
	case "try-load", "try-add", "load-any":
		return func(names []string) error { return m.load(slices.DeleteFunc(names, m.unknown)) }
	case "unload", "rm", "del", "delete", "remove":
		return m.unloadAll
	case "swap", "switch", "sw":
		return m.swap
	case "purge", "reset", "restore", "r", "clear":
		return func([]string) error { return m.unloadAll(m.loaded()) }
	case "list", "li":
		return m.list
	case "avail", "av", "ava", "spider", "overview", "ov", "keyword", "key", "apropos", "search":
		return m.avail
	case "show", "display", "whatis":
		return m.show
	case "is-loaded":
		return holdsForAll(func(name string) bool { return len(matching(m.loaded(), name)) > 0 })
	case "is-avail":
		return holdsForAll(func(name string) bool { return !m.unknown(name) })
	case "help":
		return m.help
	case "use", "unuse", "save", "savelist", "describe", "disable", "refresh", "reload", "update":
		// There are no module files or collections for these to act on.
		return func([]string) error { return nil }
	}
	return nil
}

func holdsForAll(test func(string) bool) func([]string) error {
	return func(names []string) error {
		if slices.ContainsFunc(names, func(name string) bool { return !test(name) }) {
			return ErrNo
		}
		return nil
	}
}

// matching returns those of modules that name stands for: itself, or its versions.
func matching(modules []string, name string) []string {
	if slices.Contains(modules, name) {
		return []string{name}
	}
	return slices.DeleteFunc(slices.Clone(modules), func(module string) bool {
		return !strings.HasPrefix(module, strings.TrimSuffix(name, "/")+"/") && !strings.HasPrefix(module, name+".")
	})
}

func (m *Modules) names() []string { return slices.SortedFunc(maps.Keys(m.Known), hostlist.Natural) }

// resolve returns the highest version that name stands for, or "".
func (m *Modules) resolve(name string) string {
	if m.Known == nil {
		return name
	}
	if found := matching(m.names(), name); len(found) > 0 {
		return found[len(found)-1]
	}
	return ""
}

func (m *Modules) unknown(name string) bool { return m.resolve(name) == "" }

func (m *Modules) check(names []string) error {
	var missing []string
	for _, name := range names {
		if m.unknown(name) {
			missing = append(missing, fmt.Sprintf("%q", name))
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("The following module(s) are unknown: %s (module avail lists them all)", strings.Join(missing, " "))
}

func (m *Modules) loaded() []string { return m.path(loadedVariable) }

// load loads all of names, or none. A module takes the place of another version of itself.
func (m *Modules) load(names []string) error {
	if err := m.check(names); err != nil {
		return err
	}
	for _, name := range names {
		name = m.resolve(name)
		family, _, _ := strings.Cut(name, "/")
		m.unload(family)
		module := m.Known[name]
		for variable, dirs := range module.Prepend {
			m.setPath(variable, slices.Concat(dirs, m.path(variable)))
		}
		for variable, value := range module.Set {
			m.Env.Set(variable, value)
			m.changed = append(m.changed, variable)
		}
		m.setPath(loadedVariable, append(m.loaded(), name))
		m.Pretended = m.Known == nil
	}
	return nil
}

func (m *Modules) unloadAll(names []string) error {
	for _, name := range names {
		m.unload(name)
	}
	return nil
}

func (m *Modules) unload(name string) {
	for _, name := range matching(m.loaded(), name) {
		module := m.Known[name]
		for variable, dirs := range module.Prepend {
			m.setPath(variable, without(m.path(variable), dirs...))
		}
		for variable := range module.Set {
			m.Env.Unset(variable)
			m.changed = append(m.changed, variable)
		}
		m.setPath(loadedVariable, without(m.loaded(), name))
	}
}

// without removes the first of each of items, as a later one was there before.
func without(list []string, items ...string) []string {
	for _, item := range items {
		if at := slices.Index(list, item); at >= 0 {
			list = slices.Delete(list, at, at+1)
		}
	}
	return list
}

func (m *Modules) swap(names []string) error {
	if len(names) == 0 || len(names) > 2 {
		return errors.New("swap takes the old module and the new")
	}
	last := names[len(names)-1:]
	if err := m.check(last); err != nil {
		return err
	}
	m.unload(names[0])
	return m.load(last)
}

func (m *Modules) path(variable string) []string {
	if value := m.Env.Get(variable); value != "" {
		return strings.Split(value, ":")
	}
	return nil
}

func (m *Modules) setPath(variable string, items []string) {
	if m.Env.Set(variable, strings.Join(items, ":")); len(items) == 0 {
		m.Env.Unset(variable)
	}
	m.changed = append(m.changed, variable)
}

func (m *Modules) list([]string) error {
	if len(m.loaded()) == 0 {
		fmt.Fprintln(m.Messages, "No modules loaded")
		return nil
	}
	fmt.Fprintln(m.Messages, "Currently Loaded Modules:")
	for i, name := range m.loaded() {
		fmt.Fprintf(m.Messages, "  %d) %s\n", i+1, name)
	}
	return nil
}

func (m *Modules) avail(words []string) error {
	found := slices.DeleteFunc(m.names(), func(name string) bool {
		return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
			return strings.Contains(strings.ToLower(name), strings.ToLower(word))
		})
	})
	if len(found) == 0 {
		found = []string{"No module(s) found"}
	}
	fmt.Fprintln(m.Messages, strings.Join(found, "\n"))
	return nil
}

func (m *Modules) show(names []string) error {
	if err := m.check(names); err != nil {
		return err
	}
	for _, name := range names {
		module := m.Known[m.resolve(name)]
		fmt.Fprintf(m.Messages, "%s:\n", m.resolve(name))
		for _, variable := range slices.Sorted(maps.Keys(module.Prepend)) {
			fmt.Fprintf(m.Messages, "prepend-path %s %s\n", variable, strings.Join(module.Prepend[variable], ":"))
		}
		for _, variable := range slices.Sorted(maps.Keys(module.Set)) {
			fmt.Fprintf(m.Messages, "setenv %s %s\n", variable, module.Set[variable])
		}
	}
	return nil
}

func (m *Modules) help(names []string) error {
	if len(names) > 0 {
		return m.show(names)
	}
	fmt.Fprintln(m.Messages, "This is sloop's stand-in for module. It takes load, unload, swap, purge, list, avail, show and is-loaded.")
	return nil
}

// Changes is the shell text that gives the caller the changed variables.
func (m *Modules) Changes() string {
	var text strings.Builder
	for _, variable := range slices.Compact(slices.Sorted(slices.Values(m.changed))) {
		if m.Env.Has(variable) {
			fmt.Fprintf(&text, "export %s\n", quote(variable+"="+m.Env.Get(variable)))
		} else {
			fmt.Fprintf(&text, "unset %s\n", quote(variable))
		}
	}
	return text.String()
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
