package rehearse

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"sloop/compat/finding"
	"sloop/compat/job"
	"sloop/compat/script"
	"sloop/runner/choose"
	"sloop/runner/tree"
	"sloop/spool/site"
	"sloop/spool/supervise"
	"sloop/spool/watch"
)

// start starts the command, or sbatch for a script.
func (r *rehearsal) start() (status int, err error) {
	argv := r.argv
	if r.submits {
		argv = slices.Concat([]string{"sbatch", "--"}, argv)
	}
	path, err := exec.LookPath(argv[0])
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) {
		return statusNotFound, fmt.Errorf("%s: no such script or command", argv[0])
	}
	if err != nil && !errors.Is(err, exec.ErrDot) {
		return statusCannotRun, err
	}
	r.own = scriptOf(path, argv)
	command := &exec.Cmd{Path: path, Args: argv}
	err = os.Setenv(watch.ShellVariable, watch.ShellValue(os.Getpid(), r.own.Copy))
	if err == nil && !r.submits {
		err = r.showMaps(command)
	}
	if err == nil {
		r.tree, err = tree.Start(command)
	}
	return statusCannotRun, err
}

// showMaps has the command see the paths that its jobs will, where the host lets it.
func (r *rehearsal) showMaps(command *exec.Cmd) error {
	named := slices.DeleteFunc(slices.Clone(r.maps), func(m job.PathMap) bool { return m.Here == "" })
	if len(named) == 0 || choose.Namespaces() != nil {
		return nil //nolint:nilerr // the jobs' adaptations tell that namespaces are forbidden
	}
	maps, err := site.Provide(job.Site{Maps: named}, "", []string{string(r.spool)})
	if err == nil {
		supervise.ViewHelper().Wrap(command, site.Mounts(maps))
	}
	return err
}

// scriptOf returns the shell text that a command line runs, if it runs any.
func scriptOf(path string, argv []string) finding.Script {
	if (script.Interpreter{Name: filepath.Base(path)}).Bourne() {
		text, inline := script.Inline(argv)
		file := slices.IndexFunc(argv[1:], isFile)
		if inline || file < 0 {
			return finding.Script{Text: []byte(text)}
		}
		path = argv[file+1]
	}
	if !isText(path) {
		return finding.Script{}
	}
	text, _ := os.ReadFile(path) // it has just been read
	path, _ = filepath.Abs(path)
	if !script.InterpreterOf(text).Bourne() {
		return finding.Script{}
	}
	return finding.Script{Copy: path, Name: path, Text: text}
}

// isJobScript reports whether name is a text file to submit. After "--" it is
// one only if it could not be run.
func isJobScript(name string, asCommand bool) bool {
	if !isFile(name) {
		return false
	}
	if _, err := exec.LookPath(name); err != nil {
		return true
	}
	// Text that lacks its #! is for sbatch to refuse, in words that name the cause.
	return !asCommand && isText(name)
}

func isText(path string) bool {
	start := startOf(path)
	return start != nil && !bytes.Contains(start, []byte{0})
}

// startOf is nil for a file that cannot be opened.
func startOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 16)) // what was read counts
	return start
}

// commandFindings are those of the command itself. It is no job, so only what
// bears on its jobs counts: what was refused, what is missing, and the guard.
func (r *rehearsal) commandFindings() *job.Findings {
	c := watch.Case{Events: r.events(), Until: -1, Main: r.own, Home: []string{r.dir}}
	found := c.Findings()
	if found != nil {
		found.List = slices.DeleteFunc(found.List, func(f job.Finding) bool {
			return f.Remark || !slices.Contains([]job.FindingKind{
				job.RefusedSubmission, job.RefusedStep, job.FailedStep, job.MissingProgram, job.StoppedByGuard,
			}, f.Kind)
		})
	}
	return found
}
