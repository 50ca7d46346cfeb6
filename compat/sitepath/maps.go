package sitepath

import (
	"errors"
	"path"
	"slices"
	"strings"

	"sloop/compat/job"
)

// Maps say where a site's paths are on this host.
type Maps []job.PathMap

// Within reports whether a clean path is dir, or lies below it.
func Within(name, dir string) bool {
	rest, found := strings.CutPrefix(name, dir)
	return found && (rest == "" || rest[0] == '/')
}

// Find returns the map that decides where a path is: the deepest, and of equals the last.
func (maps Maps) Find(name string) (found job.PathMap, ok bool) {
	if len(maps) == 0 {
		return found, false
	}
	name = path.Clean(name)
	for _, m := range maps {
		if Within(name, m.Path) && len(m.Path) >= len(found.Path) {
			found, ok = m, true
		}
	}
	return found, ok
}

// Resolve returns the path on this host.
func (maps Maps) Resolve(name string) string {
	if m, ok := maps.Find(name); ok {
		return m.Here + path.Clean(name)[len(m.Path):]
	}
	return name
}

// ResolveOutput is Resolve for a file to write, which a read-only map leaves unmapped.
func (maps Maps) ResolveOutput(name string) string {
	if m, _ := maps.Find(name); m.ReadOnly {
		return name
	}
	return maps.Resolve(name)
}

// Rewrite puts this host's paths in place of the site's in shell text. It passes
// over those that would need quotes, and keeps the lines where they are.
func (maps Maps) Rewrite(text string) string {
	var rewritten strings.Builder
	done := 0
	for mention := range Scan(text) {
		m, ok := maps.Find(mention.Path)
		if ok && !mention.Remote && isPlain(m.Here) && !Within(mention.Path, m.Here) {
			rewritten.WriteString(text[done:mention.Offset] + m.Here)
			done = mention.Offset + len(m.Path)
		}
	}
	if done == 0 {
		return text
	}
	return rewritten.String() + text[done:]
}

// InPattern reports whether text has a site's path in a pattern, as in s|/data/in||, where it cannot
// be rewritten. Were it rewritten elsewhere, the pattern would silently match the wrong part.
func InPattern(text, site string) bool {
	top := Top(site)
	if strings.Contains(text, `\`+top+`\/`) || strings.Contains(text, "^"+top+"/") {
		return true
	}
	return slices.ContainsFunc([]string{"s|", "s#", "s,", "s:", "s@", "s!", "s%"}, func(start string) bool {
		return strings.Contains(text, "'"+start+top) || strings.Contains(text, `"`+start+top) || strings.Contains(text, " "+start+top)
	})
}

// RewriteArguments is Rewrite for a command line that is split already.
func (maps Maps) RewriteArguments(argv []string) []string {
	if program := kindOf(argv[0]); program == matches || program == runsElsewhere {
		return argv
	}
	rewritten := make([]string, len(argv))
	for i, argument := range argv {
		rewritten[i] = maps.Rewrite(argument)
	}
	return rewritten
}

// RewriteEnvironment resolves the variables whose whole value is a path.
func (maps Maps) RewriteEnvironment(entries []string) []string {
	rewritten := make([]string, len(entries))
	for i, entry := range entries {
		rewritten[i] = entry
		name, value, _ := strings.Cut(entry, "=")
		if m, ok := maps.Find(value); ok && !namesURL(name) && !Within(value, m.Here) && !strings.ContainsAny(value, ":=") {
			rewritten[i] = name + "=" + maps.Resolve(value)
		}
	}
	return rewritten
}

func isPlain(name string) bool { return nameLength(name, "/_.+@-") == len(name) }

// ParseMap reads SITE=HERE, with :ro after it for a read-only map. A relative HERE
// starts from dir, and an empty one is left to the user's scratch.
func ParseMap(text, dir string) (m job.PathMap, err error) {
	site, here, found := strings.Cut(text, "=")
	if !found {
		return m, errors.New("a map is SITE=HERE, as in /home/alice/data=./data")
	}
	here, m.ReadOnly = strings.CutSuffix(here, ":ro")
	if err := CheckExpanded(here); err != nil {
		return m, err
	}
	m.Path = path.Clean(site)
	if path.IsAbs(here) {
		m.Here = path.Clean(here)
	} else if here != "" {
		m.Here = path.Join(dir, here)
	}
	return m, m.Check()
}

// CheckExpanded refuses a path that was meant to be expanded, for which a directory named ~ or $HOME would be made.
func CheckExpanded(here string) error {
	if strings.HasPrefix(here, "~") || strings.HasPrefix(here, "$") {
		first, _, _ := strings.Cut(here, "/")
		return errors.New(first + " is not expanded here: write the path out, or ./" + first + " for a directory of that name")
	}
	return nil
}

// ExpandHome puts home in place of the ~ in SITE=~/HERE, which a shell leaves as it is.
func ExpandHome(text, home string) string {
	site, here, _ := strings.Cut(text, "=")
	if rest, found := strings.CutPrefix(here, "~"); found && path.IsAbs(home) && (rest == "" || rest[0] == '/' || rest == ":ro") {
		return site + "=" + home + rest
	}
	return text
}

// String gives a line for each map, in the form that ParseMap reads.
func (maps Maps) String() string {
	lines := make([]string, len(maps))
	for i, m := range maps {
		lines[i] = m.Path + "=" + m.Here
		if m.ReadOnly {
			lines[i] += ":ro"
		}
	}
	return strings.Join(lines, "\n")
}

// ParseMaps undoes String, and passes over what it cannot read.
func ParseMaps(text string) (maps Maps) {
	for line := range strings.SplitSeq(text, "\n") {
		if m, err := ParseMap(line, "/"); err == nil && m.Here != "" {
			maps = append(maps, m)
		}
	}
	return maps
}

// Quote makes text one word of a shell's.
func Quote(text string) string {
	if nameLength(text, "/_.+@-=:") == len(text) && text != "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
