// Package standin owns what a job finds here in place of a cluster's own: the
// module function, a way to its other nodes, and what tells of a pretend node and its GPUs.
package standin

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"sloop/compat/jobenv"
	"sloop/spool/layout"
	"sloop/spool/site"
)

// The variables that the shell files read.
const (
	// pathVariable holds what sloop puts on PATH, the stand-ins' own directory first.
	pathVariable = "SLOOP_PATH"
	// jobPathVariable holds the whole PATH, for a login shell to put back.
	jobPathVariable = "SLOOP_JOB_PATH"
	// addressVariable holds the address of a pretend node.
	addressVariable = "SLOOP_NODE_ADDRESS"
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
	dir := fmt.Sprintf("%s%s%08x", spool, prefix, version())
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

// prefix begins the name of every Dir.
const prefix = "/stand-ins-"

// links are the stand-ins that another file is, by what they point to.
var links = [][2]string{
	{"stub/" + StubName, ownBinary},
	{"bin/ml", "module"}, {"bin/ssh", ownBinary}, {"bin/scp", ownBinary}, {"bin/pdsh", ownBinary}, {"cards/nvidia-smi", ownBinary},
}

const ownBinary = "../../bin/sloop"

// names lists the embedded files.
func names() (names []string) {
	_ = fs.WalkDir(files, "files", func(path string, entry fs.DirEntry, _ error) error { // they can all be read
		if !entry.IsDir() {
			names = append(names, strings.TrimPrefix(path, "files/"))
		}
		return nil
	})
	return names
}

func text(name string) []byte {
	text, _ := files.ReadFile("files/" + name) // it was embedded
	return text
}

func version() uint32 {
	sum := fnv.New32a()
	for _, name := range names() {
		sum.Write(text(name))
	}
	for _, link := range links {
		sum.Write([]byte(link[0]))
	}
	return sum.Sum32()
}

func write(dir string) error {
	const open = 0o755
	errs := []error{os.Chmod(dir, open)}
	place := func(name string) string {
		path := filepath.Join(dir, name)
		errs = append(errs, os.MkdirAll(filepath.Dir(path), open), os.Chmod(filepath.Dir(path), open))
		return path
	}
	for _, name := range names() {
		path := place(name)
		errs = append(errs, os.WriteFile(path, text(name), open), os.Chmod(path, open))
	}
	for _, link := range links {
		path := place(link[0])
		errs = append(errs, os.Symlink(link[1], path))
	}
	return errors.Join(errs...)
}

// Node is what the stand-ins have to know of a process's node.
type Node struct {
	// Pretend is set where it has another name than the host, and PretendGPUs where its GPUs are not real.
	Pretend, PretendGPUs bool
	// Address may be empty for the host.
	Address string
}

// Path is what a process on a node needs on its PATH.
func (d Dir) Path(spool layout.Spool, node Node) string {
	own := string(d) + "/bin:" + spool.Bin()
	if node.Pretend {
		own += ":" + string(d) + "/node"
	}
	if node.PretendGPUs {
		own += ":" + string(d) + "/cards"
	}
	return own
}

// OfferPath puts the result of Path on a process's PATH: after the directory wrappers,
// if that is there, and else at its head.
func OfferPath(env *jobenv.Env, own, wrappers string) {
	if path := env.Get("PATH"); env.Has("PATH") {
		// An enclosing job or script has put its own there, and may have put more in front.
		before, after, inherited := strings.Cut(path+":", env.Get(pathVariable)+":")
		if inherited && env.Get(pathVariable) != "" {
			path = strings.TrimSuffix(before+own+":"+after, ":")
		} else {
			path = site.InsertAfter(path, wrappers, own)
		}
		env.Set("PATH", path)
		env.Set(jobPathVariable, path)
	}
	env.Set(pathVariable, own)
}

// Offer puts the stand-ins and the spool's commands within reach of a process.
func (d Dir) Offer(env *jobenv.Env, spool layout.Spool, node Node, wrappers string) {
	OfferPath(env, d.Path(spool, node), wrappers)
	env.Unset(addressVariable)
	if node.Address != "" {
		env.Set(addressVariable, node.Address)
	}
	if previous := env.Get("BASH_ENV"); previous != "" && !strings.Contains(previous, prefix) {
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

// Resolve corrects the path that srun found for a task's program, as srun's own PATH may
// have lacked what Offer adds. Env is the task's: as in Slurm, with no PATH nothing is found.
func (d Dir) Resolve(path, name string, env *jobenv.Env) string {
	if !env.Has("PATH") || strings.Contains(name, "/") || !filepath.IsLocal(name) {
		return path
	}
	for _, dir := range filepath.SplitList(env.Get(pathVariable)) {
		// The system's program gives way to a stand-in, and only a missing one to a command.
		if own := dir + "/" + name; path == name || strings.HasPrefix(dir, string(d)) && (path == "/usr/bin/"+name || path == "/bin/"+name) {
			if _, err := os.Lstat(own); err == nil && !IsFunction(own) {
				return own
			}
		}
	}
	return path
}

// IsFunction reports whether path stands in for what on a cluster is a shell's function, which srun cannot start.
func IsFunction(path string) bool {
	return strings.Contains(path, prefix) && (strings.HasSuffix(path, "/bin/module") || strings.HasSuffix(path, "/bin/ml"))
}

// Behind returns the program that a stand-in hides on a PATH, or "". One that is ahead of
// the stand-in is passed over: that is a wrapper, which has called it.
func Behind(name, path string) string {
	dirs := filepath.SplitList(path)
	isOurs := func(dir string) bool { return strings.Contains(dir, prefix) }
	if at := slices.IndexFunc(dirs, isOurs); at >= 0 {
		dirs = slices.Concat(dirs[at:], []string{"/usr/bin"})
	}
	for _, dir := range slices.DeleteFunc(dirs, isOurs) {
		if found, err := exec.LookPath(filepath.Join(dir, name)); dir != "" && err == nil {
			return found
		}
	}
	return ""
}

// Launch returns the command line for argv, whose program is script. Only bash reads
// BASH_ENV, so another shell that needs the stand-ins is told to read them first.
func Launch(script []byte, argv []string, hasSources bool) []string {
	line, body, _ := bytes.Cut(script, []byte("\n"))
	shell := strings.Fields(strings.TrimPrefix(string(line), "#!"))
	if needsInit(shell, body, hasSources) {
		prelude := `{ . "${SLOOP_PATH%%:*}/../init.sh"; } 2>/dev/null; . "$0"`
		if hasSources { // Their errors belong in the log.
			prelude = strings.Replace(prelude, " 2>/dev/null", "", 1)
		}
		return slices.Concat(shell, []string{"-c", prelude}, argv)
	}
	return argv
}

// InteractiveOptions have a bash -i, which ignores BASH_ENV, read the stand-ins after ~/.bashrc.
func (d Dir) InteractiveOptions() []string {
	return []string{"--rcfile", string(d) + "/interactive.sh"}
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
	return hasSources || strings.Contains(option, "l") || bytes.Contains(body, []byte("module")) || mentions(body, "ml") ||
		name == "zsh" && mentions(body, "cd", "pushd", "rm", "mv")
}

func mentions(body []byte, programs ...string) bool {
	for word := range bytes.FieldsFuncSeq(body, func(r rune) bool { return strings.ContainsRune(" \t\n;&|('\"", r) }) {
		if slices.Contains(programs, string(word)) {
			return true
		}
	}
	return false
}

// StubName is that of the process that a dry run starts in place of a program.
const StubName = "sloop-stub"

// Stub is the path of that program.
func (d Dir) Stub() string { return string(d) + "/stub/" + StubName }

// OfferedStub is the Stub of the stand-ins that this process was offered.
func OfferedStub() string {
	bin, _, _ := strings.Cut(os.Getenv(pathVariable), ":")
	return Dir(filepath.Dir(bin)).Stub()
}
