package test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"sloop/test/harness"
)

// forbidden lists what each part of the tree may not import.
var forbidden = map[string][]string{
	"compat":      {"sloop/runner", "sloop/spool", "sloop/cmd", "os", "net"},
	"runner":      {"sloop/compat", "sloop/spool", "sloop/cmd"},
	"spool":       {"sloop/cmd"},
	"spool/sched": {"sloop/spool/store", "sloop/spool/wire", "sloop/runner", "os", "net"},
}

func within(path, dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }

func TestImportsPointDown(t *testing.T) {
	for dir, banned := range forbidden {
		err := filepath.WalkDir(filepath.Join(harness.Root, dir), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range file.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value) // it parsed
				for _, ban := range banned {
					if within(imported, ban) {
						t.Errorf("%s imports %s", path, imported)
					}
				}
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}
