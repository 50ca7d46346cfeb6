package store

import (
	"flag"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var pinFlag = flag.Bool("pin", false, "add new fields and constants to the lists in testdata")

// stored is all that the files of a store can hold.
type stored struct {
	// fields has the path and the kind of every value.
	fields []string
	// named has the names of the values' types, by their packages.
	named map[string][]string
}

func findStored() *stored {
	s := &stored{named: map[string][]string{}}
	s.add("", reflect.TypeFor[record]())
	s.add("scripts", reflect.TypeFor[archivedPayload]())
	return s
}

func (s *stored) add(path string, t reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer:
		s.add(path, t.Elem())
	case reflect.Map:
		s.add(path+"[key]", t.Key())
		s.add(path+"[]", t.Elem())
	case reflect.Slice, reflect.Array:
		s.add(path+"[]", t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if f.Anonymous && f.Type.Kind() == reflect.Struct {
				s.add(path, f.Type)
			} else if f.IsExported() {
				s.add(path+"."+f.Name, f.Type)
			}
		}
	default:
		s.fields = append(s.fields, path+" "+t.Kind().String())
		if dir, ours := strings.CutPrefix(t.PkgPath(), "sloop/"); ours {
			s.named[dir] = append(s.named[dir], t.Name())
		}
	}
}

// constants lists those of the stored types. A text stands for itself, and a number needs its name.
func (s *stored) constants(t *testing.T) (lines []string) {
	for dir, typeNames := range s.named {
		scope := declarationsIn(t, dir)
		for _, name := range scope.Names() {
			c, ok := scope.Lookup(name).(*types.Const)
			if !ok {
				continue
			}
			switch named, ok := c.Type().(*types.Named); {
			case !ok || !slices.Contains(typeNames, named.Obj().Name()):
			case c.Val().Kind() == constant.String:
				lines = append(lines, fmt.Sprint(named.Obj().Name(), " ", c.Val().ExactString()))
			default:
				lines = append(lines, fmt.Sprint(named.Obj().Name(), " ", name, " = ", c.Val().ExactString()))
			}
		}
	}
	return lines
}

func declarationsIn(t *testing.T, dir string) *types.Scope {
	paths, err := filepath.Glob(filepath.Join("../..", dir, "*.go"))
	check(t, err)
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(positions, path, nil, 0)
		check(t, err)
		files = append(files, file)
	}
	// Constants need none of the imports, whose absence is all that is ignored.
	checked, _ := (&types.Config{IgnoreFuncBodies: true, Error: func(error) {}}).Check(dir, positions, files, nil)
	return checked.Scope()
}

// A field that is renamed or retyped would be lost from every spool there is, and a
// constant with another value would change its meaning.
func TestFormat1IsAsPinned(t *testing.T) {
	s := findStored()
	for path, current := range map[string][]string{"testdata/format-1-fields": s.fields, "testdata/format-1-constants": s.constants(t)} {
		text, err := os.ReadFile(path)
		check(t, err)
		pinned := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
		for _, line := range pinned {
			if !slices.Contains(current, line) {
				t.Errorf("gone, which needs a new Format and a migration: %s", line)
			}
		}
		added := slices.DeleteFunc(current, func(line string) bool { return slices.Contains(pinned, line) })
		if *pinFlag {
			all := slices.Compact(slices.Sorted(slices.Values(append(pinned, added...))))
			check(t, os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644))
		} else if len(added) > 0 {
			t.Errorf("new, so run `go test ./spool/store -pin`:\n%s", strings.Join(added, "\n"))
		}
	}
}
