// Package standin owns what a job finds here in place of a cluster's own: the
// module function, and the hostname of a pretend node.
package standin

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sloop/compat/jobenv"
	"sloop/spool/layout"
)

// The variables that the shell files read.
const (
	// pathVariable holds what sloop puts on PATH, the stand-ins' own directory first.
	pathVariable = "SLOOP_PATH"
	// bashEnvVariable holds the BASH_ENV that the job had before.
	bashEnvVariable = "SLOOP_BASH_ENV"
)

// ModulesVariable, set to anything, chooses the stand-in over the host's module
// system. It is SiteModules where the cluster lists its modules.
const (
	ModulesVariable = "SLOOP_MODULES"
	SiteModules     = "site"
)

//go:embed files
var files embed.FS

// Dir is a directory in a spool that holds the stand-ins.
type Dir string

// Install returns the spool's stand-ins, which it writes if need be. Each
// version has its own directory, so that an upgrade leaves running jobs theirs.
func Install(spool layout.Spool) (Dir, error) {
	dir := fmt.Sprintf("%s/stand-ins-%08x", spool, version())
	if _, err := os.Stat(dir); err == nil {
		return Dir(dir), nil
	}
	draft, err := os.MkdirTemp(string(spool), "stand-ins-new")
	if err != nil {
		return "", fmt.Errorf("cannot write the stand-ins: %w", err)
	}
	defer os.RemoveAll(draft)
	if err := write(draft); err != nil {
		return "", fmt.Errorf("cannot write the stand-ins: %w", err)
	}
	// Another supervisor may have been quicker.
	if err := os.Rename(draft, dir); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return Dir(dir), nil
}

func names() []string { return []string{"init.sh", "modules.sh", "bin/module", "node/hostname"} }

func text(name string) []byte {
	text, _ := files.ReadFile("files/" + name) // it was embedded
	return text
}

func version() uint32 {
	sum := fnv.New32a()
	for _, name := range names() {
		sum.Write(text(name))
	}
	return sum.Sum32()
}

func write(dir string) error {
	const open = 0o755
	errs := []error{os.Chmod(dir, open)}
	for _, name := range names() {
		path := filepath.Join(dir, name)
		errs = append(errs, os.MkdirAll(filepath.Dir(path), open), os.Chmod(filepath.Dir(path), open),
			os.WriteFile(path, text(name), open), os.Chmod(path, open))
	}
	return errors.Join(append(errs, os.Symlink("module", dir+"/bin/ml"))...)
}

// Offer puts the stand-ins and the spool's commands within reach of a process.
func (d Dir) Offer(env *jobenv.Env, spool layout.Spool, pretendNode bool) {
	own := string(d) + "/bin:" + spool.Bin()
	if pretendNode {
		own += ":" + string(d) + "/node"
	}
	if path := env.Get("PATH"); env.Has("PATH") {
		// An enclosing job or script has put its own there, and may have put more in front.
		before, after, inherited := strings.Cut(path, env.Get(pathVariable)+":")
		if !inherited || env.Get(pathVariable) == "" {
			before, after = "", path
		}
		env.Set("PATH", before+own+":"+after)
	}
	env.Set(pathVariable, own)

	if previous := env.Get("BASH_ENV"); previous != "" && !strings.Contains(previous, "/stand-ins-") {
		env.Set(bashEnvVariable, previous)
	}
	env.Set("BASH_ENV", unexpanded(string(d))+"/init.sh")
}

// unexpanded keeps bash from expanding anything in the value of BASH_ENV.
func unexpanded(path string) string {
	for _, special := range []string{`\`, "$", "`", `"`} {
		path = strings.ReplaceAll(path, special, `\`+special)
	}
	return path
}

// Resolve corrects the path that srun found for a task's program, as srun's own
// PATH may have lacked what Offer adds.
func (d Dir) Resolve(path string, argv []string, spool layout.Spool, pretendNode bool) string {
	switch name := argv[0]; {
	case name == "hostname" && pretendNode && (path == "/usr/bin/hostname" || path == "/bin/hostname" || path == name):
		return string(d) + "/node/hostname"
	case path == name && !strings.Contains(name, "/") && filepath.IsLocal(name):
		if _, err := os.Lstat(spool.Bin() + "/" + name); err == nil {
			return spool.Bin() + "/" + name
		}
	}
	return path
}

// Launch returns the command line for argv, whose program is script. Only bash reads
// BASH_ENV, so another shell that needs the stand-ins is told to read them first.
func Launch(script []byte, argv []string, hasSources bool) []string {
	line, body, _ := bytes.Cut(script, []byte("\n"))
	shell := strings.Fields(strings.TrimPrefix(string(line), "#!"))
	if needsInit(shell, body, hasSources) {
		const prelude = `{ . "${SLOOP_PATH%%:*}/../init.sh"; } 2>/dev/null; . "$0"`
		return slices.Concat(shell, []string{"-c", prelude}, argv)
	}
	return argv
}

func needsInit(shell []string, body []byte, hasSources bool) bool {
	if len(shell) == 0 || len(shell) > 2 {
		return false
	}
	name, option := filepath.Base(shell[0]), ""
	if name == "env" && len(shell) == 2 {
		name = shell[1]
	} else if len(shell) == 2 {
		option = shell[1]
	}
	if !slices.Contains([]string{"sh", "dash", "ksh", "zsh"}, name) || option == "-" || option == "--" {
		return false
	}
	return hasSources || strings.Contains(option, "l") || bytes.Contains(body, []byte("module")) || mentionsML(body)
}

func mentionsML(body []byte) bool {
	for word := range bytes.FieldsFuncSeq(body, func(r rune) bool { return strings.ContainsRune(" \t\n;&|(", r) }) {
		if string(word) == "ml" {
			return true
		}
	}
	return false
}
