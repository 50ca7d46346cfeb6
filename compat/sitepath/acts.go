package sitepath

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"
)

// act is what a command does with a path.
type act int

const (
	named act = iota
	tested
	// collected has all that is below it listed, copied or packed.
	collected
	written
	made
)

// Acts are the absolute paths that a script's commands come to, under what is done with them.
type Acts map[act][]string

// follower is the reading of a script, from top to bottom and through every branch.
type follower struct {
	acts      Acts
	variables map[string]string
	outer     func(name string) string
	// dir is the directory that the script has entered, if that is known.
	dir string
}

// Follow finds the acts of shell text, following its variables and those that outer gives.
func Follow(text string, outer func(name string) string) Acts {
	f := follower{acts: Acts{}, variables: map[string]string{}, outer: outer}
	for words := range commands(text) {
		f.command(words)
	}
	return f.acts
}

// TestsFor reports whether the script asks if dir is there, other than to make it.
func (a Acts) TestsFor(dir string) bool {
	return slices.ContainsFunc(a[tested], func(asked string) bool { return Within(dir, asked) && !slices.Contains(a[made], asked) })
}

// OnlyReads reports whether the script takes dir as a whole for its input, and puts nothing on that file system.
func (a Acts) OnlyReads(dir string) bool {
	top := Top(dir)
	if slices.ContainsFunc(slices.Concat(a[written], a[made]), func(name string) bool { return Within(name, top) }) {
		return false
	}
	holds := func(name string) bool { return Within(dir, name) }
	return slices.ContainsFunc(a[collected], holds) || Hints(top, "data", "archive", "input", "ref") && slices.ContainsFunc(a[named], holds)
}

// Hints reports whether a name holds one of some lower-case parts, in any case.
func Hints(text string, parts ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// namesOutput reports whether an option or a variable is for a place to write in.
func namesOutput(name string) bool {
	return name == "-o" || Hints(name, "out", "tmp", "temp", "scratch", "cache", "log", "save", "result", "dest")
}

func (f *follower) command(words []word) {
	program, before := "", ""
	for i, w := range words {
		text := f.expand(w.text)
		name, value, hasValue := strings.Cut(text, "=")
		_, assigns := w.assigned()
		switch {
		case w.redirection == '>':
			f.note(written, text)
		case hasValue && (assigns || strings.HasPrefix(name, "-")):
			if assigns {
				f.variables[name] = value
			}
			if path.IsAbs(value) {
				f.note(actAfter(name), value)
			}
		case strings.HasPrefix(text, "-"):
		case program == "" && (text == "cd" || text == "pushd" || actOf(path.Base(text), "-d", false) != named):
			program = path.Base(text)
		case program == "cd" || program == "pushd":
			f.note(named, text)
			f.dir = f.absolute(text)
		case program != "":
			// The 2 of 2>log is no operand.
			isLast := !slices.ContainsFunc(words[i+1:], func(later word) bool { return later.redirection == 0 && later.text != "2" && later.text[0] != '-' })
			f.note(actOf(program, before, isLast), text)
			if program == "tar" && before == "-C" && strings.Contains(strings.TrimPrefix(words[1].text, "--e"), "x") {
				f.note(written, text)
			}
		case path.IsAbs(text) && strings.HasPrefix(before, "-"):
			f.note(actAfter(before), text)
		case path.IsAbs(text):
			f.note(named, text)
		}
		before = text
	}
}

func actAfter(name string) act {
	if namesOutput(name) {
		return written
	}
	return named
}

// actOf is what a program does with an operand, given the word before that.
func actOf(program, before string, isLast bool) act {
	switch program {
	case "[", "[[", "test":
		if slices.Contains([]string{"-d", "-e", "-r", "-w", "-x"}, before) {
			return tested
		}
	case "mkdir":
		return made
	case "touch", "tee", "mktemp":
		return written
	case "cp", "mv", "ln", "rsync", "scp", "sbcast", "sgather":
		if isLast || before == "-t" {
			return written
		}
		return collected
	case "tar", "zip":
		if strings.HasSuffix(before, "f") && !strings.Contains(before, "x") {
			return written
		}
		return collected
	case "find":
		return collected
	}
	return named
}

// expand leaves a $ where a value is not known.
func (f *follower) expand(text string) string {
	const longest = 4096 // as a path is: a variable may double on every line
	text = strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(text, `"`, ""), "'", ""), "$(whoami)", "${USER}")
	return Expand(text[:min(len(text), longest)], func(name string, hasDefault bool) string {
		if name == "LOGNAME" || name == "SLURM_JOB_USER" {
			name = "USER"
		}
		value := cmp.Or(f.variables[name], f.outer(name))
		if value == "" && !hasDefault {
			return "$"
		}
		return value[:min(len(value), 512)]
	})
}

// absolute is "" where it is not known.
func (f *follower) absolute(name string) string {
	switch {
	case path.IsAbs(name):
		return path.Clean(name)
	case f.dir == "" || name == "" || strings.IndexByte("$~0123456789", name[0]) >= 0: // a number is a descriptor
		return ""
	}
	return path.Join(f.dir, name)
}

func (f *follower) note(what act, name string) {
	name = f.absolute(name)
	if name != "" && name != "/" {
		f.acts[what] = append(f.acts[what], name)
	}
}

// Words gives the words of a script's commands with their places there, also from within quotes, as in
// trap 'rm x'. It leaves out comments, directories and what is only printed.
func Words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for words := range commands(text) {
			if slices.ContainsFunc(words[:min(2, len(words))], func(w word) bool { return w.text == "echo" || w.text == "printf" }) {
				continue
			}
			for i, w := range words {
				for field := range strings.FieldsFuncSeq(w.text, func(r rune) bool { return strings.ContainsRune(" \t\"';&|()`\\", r) }) {
					if !yield(i, path.Base(field)) {
						return
					}
				}
			}
		}
	}
}

// Runs returns the first of some programs that a script seems to run, or "".
func Runs(text string, programs ...string) string {
	if !slices.ContainsFunc(programs, func(name string) bool { return strings.Contains(text, name) }) {
		return ""
	}
	for place, word := range Words(text) {
		// A name as short as sg may well be an argument.
		if slices.Contains(programs, word) && (place == 0 || len(word) > 2) {
			return word
		}
	}
	return ""
}
