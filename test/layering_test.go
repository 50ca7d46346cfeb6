package test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sloop/test/harness"
)

// layers is the order of all imports: a package imports only from the lines below its own.
// Each line has a folder, and names in it. "*" stands for every other package there.
var layers = []string{
	"cmd: sloop sloop-net",
	"cmd/internal: restserver",
	"cmd/internal: restapi",
	"cmd/internal: *",
	"cmd/internal: allocate check",
	"cmd/internal: submit",
	"cmd/internal: dump profile",
	"cmd/internal: nodeview offline",
	"cmd/internal: broadcast cli login lookup preset relay shell slurmconf",

	"spool: dispatch",
	"spool: commit supervisors",
	"spool: live supervise",
	"spool: contain store",
	"spool: wire",
	"spool: accounts admin supervise/standin watch",
	"spool: sched site",
	"spool: filter oldlog sched/place stub",
	"spool: cluster codec layout logtail mail sched/feature steps",

	"runner: choose",
	"runner: systemd",
	"runner: cgroup",
	"runner: process",
	"runner: internal/spawn",
	"runner: . container gpu overlay tree",
	"runner: host internal/proc pmi pmix term tidy view",

	"compat: option",
	"compat: accounting jobenv queue",
	"compat: finding jobtext setting",
	"compat: binding directive dryrun filename multiprog report sitepath steplog unit",
	"compat: clause cron getopt hostlist job message script tree",
	"compat: release",
}

// forbidden lists what a part of the tree may not import, though it lies below.
var forbidden = map[string][]string{
	"compat":      {"os", "net"},
	"runner":      {"sloop/compat"},
	"spool/sched": {"sloop/runner"},
	"spool/live":  {"sloop/runner"},
}

func within(path, dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }

// eachImport visits the imports of every system's files, tests apart.
func eachImport(t *testing.T, visit func(file, imported string)) {
	for _, top := range []string{"cmd", "spool", "runner", "compat"} {
		err := fs.WalkDir(os.DirFS(harness.Root), top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path.Join(harness.Root, name), nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range file.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value) // it parsed
				visit(name, imported)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestImportsPointDown(t *testing.T) {
	lines := map[string]int{}
	for line, text := range layers {
		folder, names, _ := strings.Cut(text, ":")
		for name := range strings.FieldsSeq(names) {
			lines[path.Join(folder, name)] = line
			if _, err := os.Stat(path.Join(harness.Root, folder, strings.TrimSuffix(name, "*"))); err != nil {
				t.Errorf("layers has a package that is gone: %v", err)
			}
		}
	}
	lineOf := func(dir string) int {
		line, listed := lines[dir]
		if !listed {
			line, listed = lines[path.Dir(dir)+"/*"]
		}
		if !listed {
			t.Fatalf("%s is not in layers", dir)
		}
		return line
	}
	eachImport(t, func(file, imported string) {
		line := lineOf(path.Dir(file))
		if dir, ours := strings.CutPrefix(imported, "sloop/"); ours && lineOf(dir) <= line {
			t.Errorf("%s imports %s, which is not below it in layers", file, dir)
		}
		for dir, banned := range forbidden {
			if within(file, dir) && slices.ContainsFunc(banned, func(ban string) bool { return within(imported, ban) }) {
				t.Errorf("%s imports %s", file, imported)
			}
		}
	})
}

// The servers need these, and so live in sloop-net.
func TestShortCommandsLinkNothingThatIsSlowToStart(t *testing.T) {
	list := exec.Command("go", "list", "-buildvcs=false", "-deps", "./cmd/sloop")
	list.Dir = harness.Root
	linked, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(linked)) {
		if within(name, "crypto") || within(name, "net/http") {
			t.Errorf("cmd/sloop links %s, whose start-up every command would pay for", name)
		}
	}
}
