package store

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// storedFields lists the path and the kind of every value under t.
func storedFields(path string, t reflect.Type) (fields []string) {
	switch t.Kind() {
	case reflect.Pointer:
		return storedFields(path, t.Elem())
	case reflect.Slice, reflect.Map:
		return storedFields(path+"[]", t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if f.Anonymous {
				fields = append(fields, storedFields(path, f.Type)...)
			} else if f.IsExported() {
				fields = append(fields, storedFields(path+"."+f.Name, f.Type)...)
			}
		}
		return fields
	}
	return []string{path + " " + t.Kind().String()}
}

// Fields may be added. One that is renamed or retyped would be lost from every spool there is.
func TestNoFieldOfFormat1IsGone(t *testing.T) {
	released, err := os.ReadFile("testdata/format-1-fields")
	check(t, err)
	current := storedFields("", reflect.TypeFor[record]())
	for field := range strings.Lines(string(released)) {
		if !slices.Contains(current, strings.TrimSpace(field)) {
			t.Errorf("gone, which needs a new Format and a migration: %s", field)
		}
	}
}
