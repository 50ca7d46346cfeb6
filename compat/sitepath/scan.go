// Package sitepath finds the absolute paths that a script names, and says where
// they are on this host.
//
// Every sbatch scans its script, so this is one pass over the words, and no parse.
package sitepath

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// Mention is an absolute path in a script.
type Mention struct {
	// Path is as much of it as is written out, in whole elements. It starts at Offset.
	Path   string
	Offset int
	// ThenUser says that the user's name follows as the next element.
	ThenUser bool
	Use      Use
	// Remote says that it is part of a URL, and so no file of this host.
	Remote bool
}

// Use says how surely a mention is of a directory to keep files in.
type Use int

// The uses, least sure first.
const (
	// Probed is tested for, by a script that can do without it.
	Probed Use = iota
	// Read is a program, a file to source or a place to search: an empty directory is no help.
	Read
	// Passed is an argument of some program, for which it need not be a path at all.
	Passed
	// Stored is made, entered, written to, or kept in a variable.
	Stored
)

// Top returns the first element of an absolute path, as in /scratch.
func Top(absolute string) string {
	if end := strings.IndexByte(absolute[1:], '/'); end >= 0 {
		return absolute[:end+1]
	}
	return absolute
}

// IsStorage reports whether a top-level directory has a name that sites give to their file systems.
func IsStorage(top string) bool {
	return Hints(top, "scratch", "lustre", "gpfs", "beegfs", "ceph", "nfs", "work", "proj", "data", "storage", "cluster", "group")
}

// CanProvide reports whether an empty directory may stand in for a top-level one.
// It may not for a system's own, nor for a name that is meant to be missing.
func CanProvide(top string) bool {
	name := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(top[1:]))
	switch name {
	case "", ".", "..", "bin", "boot", "dev", "etc", "lib", "lib32", "lib64", "proc", "run", "sbin", "sys", "tmp", "usr", "var",
		"path", "your", "full", "absolute", "no", "not", "none", "nope", "nowhere", "does", "missing", "absent":
		return false
	}
	return !strings.Contains(name, "exist") && !strings.HasPrefix(name, "nosuch") && !strings.HasPrefix(name, "pathto")
}

// word is one of a command's, with its quotes.
type word struct {
	text   string
	offset int
	// redirection is the > or < that it follows, or 0.
	redirection byte
}

// commands splits text at every operator. A quote ends with its line, so that an
// apostrophe in a here-document misleads no further.
func commands(text string) iter.Seq[[]word] {
	return func(yield func([]word) bool) {
		var words []word
		var redirection byte
		for at := 0; at < len(text); {
			switch c := text[at]; {
			case c == ' ' || c == '\t' || c == '\r':
				at++
			case strings.HasPrefix(text[at:], "\\\n"):
				at += 2
			case c == '#':
				line, _, _ := strings.Cut(text[at:], "\n")
				at += len(line)
			case c == '<' || c == '>':
				at, redirection = at+1, c
			case strings.IndexByte("\n;|&()`", c) >= 0:
				if len(words) > 0 && !yield(words) {
					return
				}
				at, words, redirection = at+1, words[:0], 0
			default:
				end := endOfWord(text, at)
				if isTag := redirection != 0 && strings.HasPrefix(text[end:], ">"); !isTag { // as in </name>
					words = append(words, word{text[at:end], at, redirection})
				}
				at, redirection = end, 0
			}
		}
		if len(words) > 0 {
			yield(words)
		}
	}
}

func endOfWord(text string, at int) int {
	var quote byte
	for ; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\' && quote != '\'':
			at++
		case c == '\n':
			return at
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '(' && at > 0 && text[at-1] == '$' && !strings.HasPrefix(text[at:], "(("):
			// What follows a short substitution, as in $(pwd)/out, is of the same word.
			rest := text[at:min(at+32, len(text))]
			end := strings.IndexAny(rest, ")/\n")
			if end < 0 || rest[end] != ')' {
				return at
			}
			at += end
		case strings.IndexByte(" \t\r;|&()<>`", c) >= 0:
			return at
		}
	}
	return len(text)
}

// kind is what a program does with the words after it.
type kind int

const (
	unknown kind = iota
	// keepsFiles takes paths.
	keepsFiles
	readsFiles
	// matches takes a pattern first, which may look like a path.
	matches
	// runsElsewhere takes the paths of a container or of another host.
	runsElsewhere
)

func kindOf(program string) kind {
	switch program[strings.LastIndexByte(program, '/')+1:] {
	case "cd", "pushd", "mkdir", "mktemp", "cp", "mv", "rm", "ln", "rsync", "tar", "tee", "touch", "sbcast", "sgather":
		return keepsFiles
	case "source", ".", "module", "ml", "conda", "mamba", "micromamba":
		return readsFiles
	case "sed", "awk", "gawk", "grep", "egrep", "perl":
		return matches
	case "singularity", "apptainer", "docker", "podman", "enroot", "shifter", "ch-run", "ssh":
		return runsElsewhere
	}
	if strings.HasPrefix(program, "--container-") {
		return runsElsewhere
	}
	return unknown
}

// Scan finds the paths in shell text, in order.
func Scan(text string) iter.Seq[Mention] {
	return func(yield func(Mention) bool) {
		inURLs := variablesInURLs(text)
		for words := range commands(text) {
			program, patternDue := unknown, false
			for i, w := range words {
				isPattern := program == matches && w.redirection == 0 && w.text[0] != '-' && (patternDue || words[i-1].text == "-e")
				if isPattern {
					patternDue = false
					continue
				}
				if strings.Contains(w.text, "/") && (program != runsElsewhere || w.redirection != 0) &&
					!w.scan(Mention{Use: useOf(words, i, program), Remote: w.setsPartOfURL(inURLs)}, yield) {
					return
				}
				if program == unknown {
					program, patternDue = kindOf(w.text), true
				}
			}
		}
	}
}

func useOf(words []word, i int, program kind) Use {
	w := words[i]
	name, assigns := w.assigned()
	switch {
	case w.redirection != 0:
		return Stored
	case i > 1 && (words[i-1].text == "-d" || words[i-1].text == "-e") && slices.Contains([]string{"[", "[[", "test"}, words[i-2].text):
		return Probed
	case assigns && strings.HasSuffix(name, "PATH") && strings.Contains(w.text, ":"), program == readsFiles, i == 0 && w.text[0] == '/':
		return Read
	case assigns && namesURL(name):
		return Passed
	case assigns, program == keepsFiles, strings.HasPrefix(w.text, "--chdir="), strings.HasPrefix(w.text, "--output="):
		return Stored
	}
	return Passed
}

// assigned returns the variable to which a word gives a value.
func (w word) assigned() (name string, ok bool) {
	name, _, ok = strings.Cut(w.text, "=")
	return name, ok && name != "" && nameLength(name, "_") == len(name)
}

func namesURL(variable string) bool {
	variable = strings.ToUpper(variable)
	return strings.Contains(variable, "URL") || strings.HasSuffix(variable, "URI") || strings.HasSuffix(variable, "ENDPOINT")
}

func (w word) setsPartOfURL(inURLs []string) bool {
	name, assigns := w.assigned()
	return assigns && (namesURL(name) || slices.Contains(inURLs, name))
}

// variablesInURLs lists those that text expands after a scheme and a host.
func variablesInURLs(text string) (names []string) {
	const most = 64
	for len(names) < most {
		_, rest, found := strings.Cut(text, "://")
		if !found {
			break
		}
		url := rest[:strings.IndexAny(rest[:min(len(rest), 512)]+" ", " \t\n;|")]
		// With no host it is a file's, and a variable that comes first is the host or a file.
		text = rest[len(url):]
		if url != "" && url[0] != '/' {
			Expand(url[1:], func(name string, _ bool) string { names = append(names, name); return "" })
		}
	}
	return names
}

// scan finds the paths in a word, of which all is known but where they are.
func (w word) scan(like Mention, yield func(Mention) bool) bool {
	for at := 0; at < len(w.text); at++ {
		if w.text[at] != '/' || !startsPath(w.text[:at]) {
			continue
		}
		// The word may be a whole command in quotes.
		before := w.text[max(0, at-256):at]
		if slices.ContainsFunc([]string{"sed ", "awk ", "grep "}, func(tool string) bool { return strings.Contains(before, tool) }) {
			break
		}
		written := Written(w.text[at:])
		if written == "" {
			continue
		}
		mention := like
		mention.Path, mention.Offset = written, w.offset+at
		if _, url, found := strings.Cut(before[strings.LastIndexByte(before, ' ')+1:], "://"); found && url != "" {
			mention.Remote = true
		}
		at += len(written)
		mention.ThenUser = namesUser(w.text[at:])
		if !yield(mention) {
			return false
		}
	}
	return true
}

// startsPath reports whether a slash that follows this part of a word begins a path.
func startsPath(before string) bool {
	if last := len(before) - 1; last >= 0 && (before[last] == '"' || before[last] == '\'') {
		before = before[:last]
	}
	if strings.HasSuffix(before, "#") { // the prefix that ${name#...} removes
		return strings.HasSuffix(strings.TrimRightFunc(strings.TrimRight(before, "#"), func(r rune) bool { return nameLength(string(r), "_[]@") == 1 }), "${")
	}
	return before == "" || strings.IndexByte("= ,>[", before[len(before)-1]) >= 0 || strings.HasSuffix(before, ":-") || strings.HasSuffix(before, "file://")
}

// Written returns the whole elements that text starts with, up to one that holds an expansion.
func Written(text string) string {
	end := 0
	for end < len(text) && text[end] == '/' {
		next := end + 1 + nameLength(text[end+1:], "_.+@-")
		if name := text[end+1 : next]; name == "" || name == "." || name == ".." || end == 0 && !isLetter(name[0]) ||
			next < len(text) && strings.IndexByte("/\"' ;:,)}", text[next]) < 0 {
			break
		}
		end = next
	}
	return text[:end]
}

func namesUser(rest string) bool {
	rest, isElement := strings.CutPrefix(strings.TrimLeft(rest, `"`), "/")
	rest = strings.TrimLeft(rest, `"`)
	return isElement && slices.ContainsFunc([]string{"$USER", "${USER}", "$LOGNAME", "${LOGNAME}", "$SLURM_JOB_USER", "${SLURM_JOB_USER}", "$(whoami)"},
		func(name string) bool {
			after, found := strings.CutPrefix(rest, name)
			return found && (after == "" || strings.IndexByte("/\"' ;", after[0]) >= 0)
		})
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// nameLength counts the letters, digits and signs that text starts with.
func nameLength(text, signs string) int {
	for i := range len(text) {
		if c := text[i]; !isLetter(c) && (c < '0' || c > '9') && strings.IndexByte(signs, c) < 0 {
			return i
		}
	}
	return len(text)
}

// Scripts finds the other shell scripts that text names. Of one that starts from a
// variable, such as $SLURM_SUBMIT_DIR/run.sh, it gives the rest.
func Scripts(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !strings.Contains(text, ".sh") && !strings.Contains(text, ".bash") {
			return
		}
		for words := range commands(text) {
			for _, w := range words {
				name := strings.ReplaceAll(strings.Trim(w.text, "'"), `"`, "")
				if variable := strings.LastIndexByte(name, '$'); variable >= 0 {
					_, name, _ = strings.Cut(name[variable:], "/")
				}
				if extension := path.Ext(name); (extension == ".sh" || extension == ".bash") && !yield(name) {
					return
				}
			}
		}
	}
}
