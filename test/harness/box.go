package harness

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Patience bounds every wait for a condition.
const Patience = time.Minute

// Box is one test's world: a home, a working directory and a spool of its own,
// on the open cluster until Conf is written. When the test ends the box is
// deleted, and a process that stays behind fails the test.
type Box struct {
	T testing.TB
	// Dir is the home, and holds Work, Spool and Conf.
	Dir, Work, Spool, Conf string
	// User runs the commands: the one who runs the tests or, for root, nobody.
	User User
	// Env is the commands' whole environment; a later entry overrides an earlier.
	Env []string
}

// New makes a box for an ordinary user.
func New(t testing.TB) *Box {
	t.Helper()
	if os.Geteuid() == 0 {
		return NewAs(t, LookupUser(t, "nobody"))
	}
	return NewAs(t, CurrentUser(t))
}

// NewAs makes a box for a user, who must be the current one unless that is root.
func NewAs(t testing.TB, who User) *Box {
	t.Helper()
	bin := Bin(t)
	dir, err := os.MkdirTemp("/tmp", "case.")
	if err != nil {
		t.Fatal(err)
	}
	b := &Box{T: t, Dir: dir, Work: dir + "/work", Spool: dir + "/spool", Conf: dir + "/cluster.toml"}
	t.Cleanup(b.remove)
	b.Env = []string{
		"PATH=" + bin + ":/usr/local/bin:/usr/bin:/bin", "HOME=" + dir, "SHELL=/bin/bash",
		"LANG=C.UTF-8", "TZ=UTC", "TERM=dumb", "SLOOP_CONF=" + b.Conf, "SLOOP_SPOOL=" + b.Spool,
	}
	b.Env = append(b.Env, runEnvironment...)
	if runner := os.Getenv("SLOOP_RUNNER"); runner != "" {
		b.Env = append(b.Env, "SLOOP_RUNNER="+runner)
	}
	if dir := os.Getenv("XDG_RUNTIME_DIR"); dir != "" && who.UID == os.Geteuid() {
		b.Env = append(b.Env, "XDG_RUNTIME_DIR="+dir)
	}
	*b = *b.As(who)
	b.check(errors.Join(os.Chmod(dir, 0o777), os.Mkdir(b.Work, 0o755), os.Chown(b.Work, who.UID, who.GID)))
	b.WriteFile(b.Conf, "")
	return b
}

// As returns the same box, used by another user.
func (b *Box) As(who User) *Box {
	other := b.With("USER="+who.Name, "LOGNAME="+who.Name)
	other.User = who
	return other
}

// With returns the same box, with more entries in its environment.
func (b *Box) With(entries ...string) *Box {
	other := *b
	other.Env = append(b.Env[:len(b.Env):len(b.Env)], entries...)
	return &other
}

func (b *Box) check(err error) {
	b.T.Helper()
	if err != nil {
		b.T.Fatal(err)
	}
}

// Path resolves a name against Work.
func (b *Box) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(b.Work, name)
}

// WriteFile writes an executable file that belongs to the box's user.
func (b *Box) WriteFile(name, text string) {
	b.T.Helper()
	// A descriptor open for writing must not slip into another test's fork, which
	// would make the file busy when it is run.
	syscall.ForkLock.RLock()
	err := os.WriteFile(b.Path(name), []byte(text), 0o755)
	syscall.ForkLock.RUnlock()
	b.check(errors.Join(err, os.Chown(b.Path(name), b.User.UID, b.User.GID)))
}

// ReadFile returns a file's text, or "" if it does not exist yet.
func (b *Box) ReadFile(name string) string {
	b.T.Helper()
	text, err := os.ReadFile(b.Path(name))
	if !os.IsNotExist(err) {
		b.check(err)
	}
	return string(text)
}

// Command prepares one of sloop's commands, or a program of the host, to run in
// Work as the box's user, in a session of its own.
func (b *Box) Command(name string, args ...string) *exec.Cmd {
	if own := filepath.Join(Bin(b.T), name); !strings.Contains(name, "/") && exists(own) {
		name = own
	}
	command := exec.Command(name, args...)
	command.Dir, command.Env = b.Work, b.Env
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if b.User.UID != os.Geteuid() {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(b.User.UID), Gid: uint32(b.User.GID)}
	}
	return command
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Result is what a command printed and returned.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Try runs shell text in bash.
func (b *Box) Try(script string) Result {
	b.T.Helper()
	var stdout, stderr bytes.Buffer
	command := b.Command("bash", "-c", script)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		b.T.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Run runs shell text that must succeed, and returns its output without the
// white space around it.
func (b *Box) Run(script string) string {
	b.T.Helper()
	result := b.Try(script)
	if result.Status != 0 {
		b.T.Fatalf("%s: status %d\n%s%s", script, result.Status, result.Stdout, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// Expect runs shell text that must succeed and print want.
func (b *Box) Expect(script, want string) {
	b.T.Helper()
	if got := b.Run(script); got != want {
		b.T.Errorf("%s printed\n%s\nwant\n%s", script, got, want)
	}
}

// Await runs shell text again and again until it prints want.
func (b *Box) Await(script, want string) {
	b.T.Helper()
	var last Result
	if !Eventually(func() bool { last = b.Try(script); return strings.TrimSpace(last.Stdout) == want }) {
		b.T.Fatalf("%s printed\n%s%s\nand never\n%s", script, last.Stdout, last.Stderr, want)
	}
}

// Eventually reports whether condition comes true within Patience.
func Eventually(condition func() bool) bool {
	deadline := time.Now().Add(Patience)
	for pause := time.Millisecond; !condition(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

func (b *Box) remove() {
	log, _ := os.ReadFile(b.Spool + "/log") // most spools have nothing to say
	if bytes.Contains(log, []byte("DATA RACE")) || bytes.Contains(log, []byte("panic: ")) {
		b.T.Fail()
	}
	if b.T.Failed() && len(log) > 0 {
		b.T.Logf("the spool's log:\n%s", log)
	}
	var left []Process
	gone := Eventually(func() bool {
		if os.RemoveAll(b.Dir) != nil {
			unlock(b.Dir)
		}
		left = b.Processes()
		return len(left) == 0 && !exists(b.Dir)
	})
	if !gone {
		b.T.Errorf("%s and its processes did not go away: %v", b.Dir, left)
		for _, process := range left {
			process.Kill()
		}
	}
}

// unlock opens the directories that a test made read-only.
func unlock(dir string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // what cannot be removed is reported by the caller
		}
		return nil
	})
}
