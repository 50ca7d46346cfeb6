package rehearse

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/runner/overlay"
	"sloop/runner/tree"
	"sloop/runner/view"
	"sloop/spool/layout"
	"sloop/spool/stub"
	"sloop/spool/supervise/standin"
	"sloop/spool/wire"
)

// A dry run is the whole of sloop run, started again where no write lasts:
//
//	sloop run --stub  ->  sloop-overlay, in new namespaces, which becomes  ->  sloop run --stub
//
// The last has the real root open, for its reports alone.
const (
	overlayName = "sloop-overlay"
	// insideVariable is the process id of the sloop run that is inside.
	insideVariable = "SLOOP_OVERLAY"
	realRootFD     = 3
	// dryTimeout ends a script that waits for what a stand-in will never do.
	dryTimeout = 2 * time.Minute
)

// Overlay makes the view of a dry run.
var Overlay = &cli.Command{Name: overlayName, Run: enterOverlay}

func (s *settings) setStub(text string) error {
	names := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
	if at := slices.IndexFunc(names, func(name string) bool { return !standin.IsCommandName(name) }); at >= 0 {
		return fmt.Errorf("--stub takes the names of programs, without their directories, not %q", names[at])
	}
	s.stub = stub.All
	if len(names) > 0 {
		s.stub = stub.Only(names)
	}
	return nil
}

func isInOverlay() bool { return os.Getenv(insideVariable) == strconv.Itoa(os.Getpid()) }

// real is the path by which a dry run reaches a file that is to last.
func (r *rehearsal) real(path string) string {
	if r.stub == "" || !isInOverlay() {
		return path
	}
	// A link to an absolute path would lead back into the view.
	for rest, dir := "", path; dir != "/"; rest, dir = filepath.Join(filepath.Base(dir), rest), filepath.Dir(dir) {
		if target, err := filepath.EvalSymlinks(dir); err == nil && !strings.HasPrefix(path, "/dev/") {
			path = filepath.Join(target, rest)
			break
		}
	}
	return "/proc/self/fd/" + strconv.Itoa(realRootFD) + path
}

// runInOverlay starts this run again, passes signals on to it, and returns its status.
func (r *rehearsal) runInOverlay() int {
	root, err := os.Open("/")
	if err != nil {
		return r.call.Fail("", err)
	}
	defer root.Close()
	inner, err := tree.Start(&exec.Cmd{
		Path: wire.Self(), Args: append([]string{overlayName}, r.call.Args...),
		ExtraFiles: []*os.File{root}, SysProcAttr: tree.WithParent(overlay.Attributes()),
	})
	if err != nil {
		return r.failFiles(&verdict{}, err, refuseDryRun(r.call, err))
	}
	for {
		select {
		case status := <-inner.Exited:
			return job.ExitOf(status).ShellStatus()
		case signal := <-r.signals:
			inner.Pass(signal)
		}
	}
}

// keepLogs copies the jobs' logs out of the view, with which they would go.
func (r *rehearsal) keepLogs(v *verdict) error {
	dir := r.real(r.keep)
	errs := []error{layout.Spool(dir).Claim()}
	for _, j := range v.jobs {
		if j.Kind != job.Batch || j.Allocation == nil {
			continue
		}
		paths := filename.Paths(j.Job)
		for suffix, path := range map[string]string{".out": paths.Stdout, ".err": paths.Stderr} {
			if text, err := os.ReadFile(path); err == nil && (suffix == ".out" || path != paths.Stdout) {
				errs = append(errs, writeReport(filepath.Join(dir, "logs", j.label()+suffix), text))
			}
		}
	}
	return errors.Join(errs...)
}

func refuseDryRun(call *cli.Call, err error) int {
	call.Name = "sloop run"
	call.Errorf("a dry run must change none of your files, and this host cannot make sure of that: %v", err)
	call.Infof("%s", cmp.Or(view.Cure(), "it needs Linux 5.12 or later, with user namespaces"))
	return statusUsage
}

func enterOverlay(call *cli.Call) int {
	// Without a namespace of its own, this would move the root of other processes.
	own, _ := os.Readlink("/proc/self/ns/mnt")
	if parents, _ := os.Readlink("/proc/" + strconv.Itoa(os.Getppid()) + "/ns/mnt"); own == parents && own != "" {
		return call.Fail("", errors.New("only sloop run starts this"))
	}
	marked := os.Setenv(insideVariable, strconv.Itoa(os.Getpid()))
	binary, err := os.Executable()
	dir, dirErr := filepath.EvalSymlinks(workDir())
	wanted := []string{"/tmp", "/var/tmp", "/dev/shm"}
	for _, path := range []string{os.Getenv("HOME"), os.TempDir()} {
		if path, err := filepath.EvalSymlinks(path); err == nil {
			wanted = append(wanted, path)
		}
	}
	here := workDir()
	err = errors.Join(err, dirErr, marked)
	if err == nil {
		err = overlay.Enter([]string{dir}, wanted)
	}
	if err == nil {
		// No service of the host's must start a job, as it would do so outside.
		err = errors.Join(os.Chdir(here), view.DropPowers(), os.Setenv("SLOOP_RUNNER", "process"))
	}
	if err == nil {
		err = syscall.Exec(binary, append([]string{"sloop", "run"}, call.Args...), os.Environ())
	}
	r := &rehearsal{call: call, began: time.Now()}
	r.argv, _, _ = syntax.Parse(call, &r.settings) // the process outside has parsed them
	return r.failFiles(&verdict{}, err, refuseDryRun(call, err))
}
