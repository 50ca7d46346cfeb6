package standin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/compat/sitepath"
)

// SourcesVariable has the files that a job's first shell sources, one on each line.
const SourcesVariable = "SLOOP_SOURCES"

// Commands is a directory with a program for each stand-in command of a profile, or "" for none.
type Commands string

// IsCommandName reports whether a stand-in can have a name.
func IsCommandName(name string) bool {
	return name != "" && len(name) < 256 && name[0] != '.' && !strings.ContainsFunc(name, partsNames)
}

func partsNames(r rune) bool { return r <= ' ' || strings.ContainsRune("/;&|()<>`'\"$\\=", r) }

// InstallCommands writes a job's commands in its supervisor's directory, unless they are there.
func InstallCommands(parent string, j *job.Job) (Commands, error) {
	site := j.Site
	if site == nil || len(site.Commands) == 0 {
		return "", nil
	}
	dir := fmt.Sprintf("%s/commands/%d", parent, j.ID)
	if _, err := os.Stat(dir); err == nil {
		return Commands(dir), nil
	}
	const open = 0o755
	// What is there is an earlier job's.
	errs := []error{os.RemoveAll(filepath.Dir(dir)), os.MkdirAll(dir, open), os.Chmod(filepath.Dir(dir), open), os.Chmod(dir, open)}
	for name := range site.Commands {
		if !IsCommandName(name) {
			return "", fmt.Errorf("%q is not the name of a command", name)
		}
		path := dir + "/" + name
		errs = append(errs, os.WriteFile(path, []byte(program(dir, site, name)), open), os.Chmod(path, open))
	}
	return Commands(dir), errors.Join(errs...)
}

// program is the script of one stand-in.
func program(dir string, site *job.Site, name string) string {
	text := strings.TrimSpace(site.Commands[name])
	script := "#!/bin/sh\nSLOOP_PROJECT=" + sitepath.Quote(filepath.Dir(site.Profile)) + "\n"
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '/' && partsNames(r) })
	if slices.ContainsFunc(words, func(word string) bool { return site.Commands[word] != "" }) {
		// The name then means the real program, or else a stand-in could call itself without end.
		script += "own=:" + sitepath.Quote(dir) + `
PATH=:$PATH SLOOP_PATH=${SLOOP_PATH%"$own"}
while [ "${PATH#*"$own"}" != "$PATH" ]; do PATH=${PATH%%"$own"*}${PATH#*"$own"}; done
PATH=${PATH#:}
`
	}
	// Like an alias, one simple command gets the arguments. It takes the script's place, so that signals reach it.
	if strings.ContainsAny(text, "\n;&|<>#") || usesArguments(text) {
		return script + text + "\n"
	}
	if first, _, _ := strings.Cut(text, " "); !strings.Contains(first, "=") && !slices.Contains([]string{":", "exit", "exec", "."}, first) {
		// But a script may source it, and must then go on.
		script += `[ "${0##*/}" != ` + sitepath.Quote(name) + " ] || exec " + text + ` "$@"` + "\n"
	}
	return script + text + ` "$@"` + "\n"
}

func usesArguments(text string) bool {
	return slices.ContainsFunc(strings.Split(text, "$")[1:], func(rest string) bool {
		return strings.IndexAny(strings.TrimPrefix(rest, "{"), "@*123456789") == 0
	})
}

// Offer puts the commands on PATH, behind the other stand-ins, which must have been offered.
func (c Commands) Offer(env *jobenv.Env) {
	if c == "" {
		return
	}
	own := env.Get(pathVariable)
	if env.Has("PATH") {
		env.Set("PATH", strings.Replace(env.Get("PATH"), own+":", own+":"+string(c)+":", 1))
		env.Set(jobPathVariable, env.Get("PATH"))
	}
	env.Set(pathVariable, own+":"+string(c))
}

// outsideVariable tells salloc, whose command no supervisor starts, where the commands are.
const outsideVariable = "SLOOP_COMMANDS"

// Entry is for the environment that OfferCommandsOutside is given.
func (c Commands) Entry() string { return outsideVariable + "=" + string(c) }

// OfferCommandsOutside puts the commands that an Entry names at the front of PATH.
func OfferCommandsOutside(env *jobenv.Env) {
	if dir := env.Get(outsideVariable); dir != "" {
		env.Set("PATH", strings.TrimSuffix(dir+":"+env.Get("PATH"), ":"))
	}
	env.Unset(outsideVariable)
}

// Resolve returns the stand-in for a task's program, if it has one, and else the path that srun found.
// As in the job's shell, a program that is ahead of it on the task's PATH wins, such as an environment's.
func (c Commands) Resolve(path string, argv []string, env *jobenv.Env) string {
	ahead, _, _ := strings.Cut(env.Get("PATH"), env.Get(pathVariable))
	if slices.ContainsFunc(filepath.SplitList(ahead), func(dir string) bool { return filepath.Join(dir, argv[0]) == filepath.Clean(path) }) {
		return path
	}
	if c != "" && IsCommandName(argv[0]) {
		if _, err := os.Lstat(string(c) + "/" + argv[0]); err == nil {
			return string(c) + "/" + argv[0]
		}
	}
	return path
}

// condaVariable has a line of SITE=HERE for each conda environment of a profile.
const condaVariable = "SLOOP_CONDA"

// OfferConda tells a job's shells of those environments.
func OfferConda(env *jobenv.Env, site *job.Site) {
	env.Unset(condaVariable)
	if site == nil || len(site.Conda) == 0 {
		return
	}
	var lines []string
	for name, here := range site.Conda {
		lines = append(lines, strings.TrimSuffix(name, "/")+"="+here)
	}
	env.Set(condaVariable, strings.Join(lines, "\n"))
}
