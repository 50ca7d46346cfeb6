// Package harness owns what end-to-end tests stand on: the built commands, and
// a private spool and directory for each test.
package harness

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Root is the top of the source tree, seen from the tests' directory.
const Root = ".."

// binVariable names a directory of built commands, for a host that has no Go.
const binVariable = "SLOOP_TEST_BIN"

var built struct {
	once sync.Once
	dir  string
	err  error
}

// Main runs a package's tests, and removes what was built for them.
func Main(m *testing.M) int {
	// The tests mostly wait for jobs, so many more than one a CPU can run at once.
	if err := flag.Set("test.parallel", strconv.Itoa(min(4*runtime.NumCPU(), 32))); err != nil {
		panic(err)
	}
	// Under nohup the commands would inherit an ignored signal. One that is caught goes back to its default.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	defer func() { os.RemoveAll(built.dir) }()
	return m.Run()
}

// Bin returns a directory that holds sloop, sloop-net and the links, which every user can read.
func Bin(t testing.TB) string {
	t.Helper()
	if dir := os.Getenv(binVariable); dir != "" {
		return dir
	}
	built.once.Do(func() { built.err = build() })
	if built.err != nil {
		t.Fatal(built.err)
	}
	return built.dir
}

func build() (err error) {
	if err := touchSources(); err != nil {
		return err
	}
	built.dir, err = os.MkdirTemp("/tmp", "sloop-bin.")
	if err != nil {
		return err
	}
	binary := filepath.Join(built.dir, "sloop")
	compile := exec.Command("go", append(append([]string{"build", "-o", built.dir + "/"}, buildFlags...), "./cmd/sloop", "./cmd/sloop-net")...)
	compile.Dir = Root
	compile.Env = append(os.Environ(), cgoSetting)
	if output, err := compile.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build sloop: %w\n%s", err, output)
	}
	names, err := exec.Command(binary, "commands").Output()
	if err != nil {
		return fmt.Errorf("cannot list the commands: %w", err)
	}
	for name := range strings.FieldsSeq(string(names)) {
		if err := os.Symlink("sloop", filepath.Join(built.dir, name)); err != nil {
			return err
		}
	}
	return errors.Join(os.Chmod(binary, 0o755), os.Chmod(binary+"-net", 0o755), os.Chmod(built.dir, 0o755))
}

// touchSources looks at every source file, which tells `go test` that a cached
// result no longer holds once one of them changes.
func touchSources() error {
	for _, dir := range []string{"cmd", "compat", "runner", "spool"} {
		err := filepath.WalkDir(filepath.Join(Root, dir), func(path string, _ fs.DirEntry, _ error) error {
			_, err := os.Stat(path)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
