package module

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

const loadedVariable = "LOADEDMODULES"

// shell is the module command of one shell, for the length of one call.
type shell struct {
	// known is every module there is. If it is nil, any name loads, and does nothing.
	known map[string]cluster.Module
	env   *jobenv.Env
	// messages takes what is for the user to read.
	messages io.Writer
	// pretended is set once a module was loaded that does nothing.
	pretended bool

	changed []string
	// sources are the files of the modules that were loaded.
	sources []string
}

// ml is the short form of module: it lists, loads "name" and unloads "-name".
func (s *shell) ml(args []string) error {
	words := slices.DeleteFunc(slices.Clone(args), isMLOption)
	if len(words) == 0 {
		return s.do([]string{"list"})
	}
	if s.verb(words[0]) != nil {
		return s.do(words)
	}
	var wanted []string
	for _, word := range words {
		if name, unload := strings.CutPrefix(word, "-"); unload {
			s.unload(name)
		} else {
			wanted = append(wanted, word)
		}
	}
	return s.load(wanted)
}

// isMLOption tells an option from "-name", which unloads.
func isMLOption(word string) bool {
	return strings.HasPrefix(word, "--") || len(word) == 2 && word[0] == '-'
}

// do does what its arguments say. Options only change how a real one prints.
func (s *shell) do(args []string) error {
	if len(args) > 0 && args[0] == "ml" {
		return s.ml(args[1:])
	}
	words := slices.DeleteFunc(slices.Clone(args), func(word string) bool { return strings.HasPrefix(word, "-") })
	if len(words) == 0 {
		return s.help(nil)
	}
	do := s.verb(words[0])
	if do == nil {
		return fmt.Errorf("unknown subcommand %q", words[0])
	}
	return do(words[1:])
}

// errNo is the answer of is-loaded and is-avail, which print nothing.
var errNo = errors.New("no")

func (s *shell) verb(word string) func([]string) error {
	switch word {
	case "load", "add", "lo":
		return s.load
	case "try-load", "try-add", "load-any":
		return func(names []string) error { return s.load(slices.DeleteFunc(names, s.unknown)) }
	case "unload", "rm", "del", "delete", "remove":
		return s.unloadAll
	case "swap", "switch", "sw":
		return s.swap
	case "purge", "reset", "restore", "r", "clear":
		return func([]string) error { return s.unloadAll(s.loaded()) }
	case "list", "li":
		return s.list
	case "avail", "av", "ava", "spider", "overview", "ov", "keyword", "key", "apropos", "search":
		return s.avail
	case "show", "display", "whatis":
		return s.show
	case "is-loaded":
		return holdsForAll(func(name string) bool { return len(matching(s.loaded(), name)) > 0 })
	case "is-avail":
		return holdsForAll(func(name string) bool { return !s.unknown(name) })
	case "help":
		return s.help
	case "use", "unuse", "save", "savelist", "describe", "disable", "refresh", "reload", "update":
		// There are no module files or collections for these to act on.
		return func([]string) error { return nil }
	}
	return nil
}

func holdsForAll(test func(string) bool) func([]string) error {
	return func(names []string) error {
		if slices.ContainsFunc(names, func(name string) bool { return !test(name) }) {
			return errNo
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

func (s *shell) names() []string { return slices.SortedFunc(maps.Keys(s.known), hostlist.Natural) }

// resolve returns the highest version that name stands for, or "".
func (s *shell) resolve(name string) string {
	if s.known == nil {
		return name
	}
	if found := matching(s.names(), name); len(found) > 0 {
		return found[len(found)-1]
	}
	return ""
}

func (s *shell) unknown(name string) bool { return s.resolve(name) == "" }

func (s *shell) check(names []string) error {
	var missing []string
	for _, name := range names {
		if s.unknown(name) {
			missing = append(missing, fmt.Sprintf("%q", name))
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("The following module(s) are unknown: %s (module avail lists them all)", strings.Join(missing, " "))
}

func (s *shell) loaded() []string { return s.path(loadedVariable) }

// load loads all of names, or none. A module takes the place of another version of itself.
func (s *shell) load(names []string) error {
	if err := s.check(names); err != nil {
		return err
	}
	for _, name := range names {
		name = s.resolve(name)
		family, _, _ := strings.Cut(name, "/")
		s.unload(family)
		module := s.known[name]
		for variable, dirs := range module.Prepend {
			s.setPath(variable, slices.Concat(dirs, s.path(variable)))
		}
		for variable, value := range module.Set {
			s.env.Set(variable, value)
			s.changed = append(s.changed, variable)
		}
		s.sources = append(s.sources, module.Source...)
		s.setPath(loadedVariable, append(s.loaded(), name))
		s.pretended = s.known == nil
	}
	return nil
}

func (s *shell) unloadAll(names []string) error {
	for _, name := range names {
		s.unload(name)
	}
	return nil
}

func (s *shell) unload(name string) {
	for _, name := range matching(s.loaded(), name) {
		module := s.known[name]
		for variable, dirs := range module.Prepend {
			s.setPath(variable, without(s.path(variable), dirs...))
		}
		for variable := range module.Set {
			s.env.Unset(variable)
			s.changed = append(s.changed, variable)
		}
		s.setPath(loadedVariable, without(s.loaded(), name))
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

func (s *shell) swap(names []string) error {
	if len(names) == 0 || len(names) > 2 {
		return errors.New("swap takes the old module and the new")
	}
	last := names[len(names)-1:]
	if err := s.check(last); err != nil {
		return err
	}
	s.unload(names[0])
	return s.load(last)
}

func (s *shell) path(variable string) []string {
	if value := s.env.Get(variable); value != "" {
		return strings.Split(value, ":")
	}
	return nil
}

func (s *shell) setPath(variable string, items []string) {
	s.env.Set(variable, strings.Join(items, ":"))
	if len(items) == 0 {
		s.env.Unset(variable)
	}
	s.changed = append(s.changed, variable)
}

func (s *shell) list([]string) error {
	if len(s.loaded()) == 0 {
		fmt.Fprintln(s.messages, "No modules loaded")
		return nil
	}
	fmt.Fprintln(s.messages, "Currently Loaded Modules:")
	for i, name := range s.loaded() {
		fmt.Fprintf(s.messages, "  %d) %s\n", i+1, name)
	}
	return nil
}

func (s *shell) avail(words []string) error {
	found := slices.DeleteFunc(s.names(), func(name string) bool {
		return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
			return strings.Contains(strings.ToLower(name), strings.ToLower(word))
		})
	})
	if len(found) == 0 {
		found = []string{"No module(s) found"}
	}
	fmt.Fprintln(s.messages, strings.Join(found, "\n"))
	return nil
}

func (s *shell) show(names []string) error {
	if err := s.check(names); err != nil {
		return err
	}
	for _, name := range names {
		module := s.known[s.resolve(name)]
		fmt.Fprintf(s.messages, "%s:\n", s.resolve(name))
		for _, variable := range slices.Sorted(maps.Keys(module.Prepend)) {
			fmt.Fprintf(s.messages, "prepend-path %s %s\n", variable, strings.Join(module.Prepend[variable], ":"))
		}
		for _, variable := range slices.Sorted(maps.Keys(module.Set)) {
			fmt.Fprintf(s.messages, "setenv %s %s\n", variable, module.Set[variable])
		}
		for _, file := range module.Source {
			fmt.Fprintf(s.messages, "source-sh %s\n", file)
		}
	}
	return nil
}

func (s *shell) help(names []string) error {
	if len(names) > 0 {
		return s.show(names)
	}
	fmt.Fprintln(s.messages, "This is sloop's stand-in for module. It takes load, unload, swap, purge, list, avail, show and is-loaded.")
	return nil
}

// changes is the shell text that gives the caller the changed variables, and has it source the files.
func (s *shell) changes() string {
	var text strings.Builder
	for _, variable := range slices.Compact(slices.Sorted(slices.Values(s.changed))) {
		if s.env.Has(variable) {
			fmt.Fprintf(&text, "export %s\n", quote(variable+"="+s.env.Get(variable)))
		} else {
			fmt.Fprintf(&text, "unset %s\n", quote(variable))
		}
	}
	for _, file := range s.sources {
		fmt.Fprintf(&text, ". %s\n", quote(file))
	}
	return text.String()
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
