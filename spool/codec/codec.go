// Package codec owns the JSON in which messages travel and records are stored.
//
// A struct is an object under its fields' names, with embedded structs spread
// into it. Zero and empty fields are left out, and unknown ones are ignored.
// Strings are kept byte for byte, as paths and job names need not be UTF-8.
//
// The syntax is a library's, but not the mapping to Go's types. Libraries prepare
// every type that a message could hold before they touch it, which took a sixth of
// a command's whole run. Here a type is looked at when a value of it turns up.
package codec

import (
	"reflect"
	"slices"
	"sync"
)

// field is one that a struct has, directly or through embedding.
type field struct {
	name  string
	index []int
}

var fieldsByType sync.Map

func fieldsOf(t reflect.Type) []field {
	known, ok := fieldsByType.Load(t)
	if !ok {
		known, _ = fieldsByType.LoadOrStore(t, appendFields(nil, t, nil))
	}
	return known.([]field)
}

func appendFields(fields []field, t reflect.Type, path []int) []field {
	fields = slices.Grow(fields, t.NumField())
	for i := range t.NumField() {
		f := t.Field(i)
		if len(path) > 0 {
			f.Index = slices.Concat(path, f.Index)
		}
		if f.Anonymous && f.Type.Kind() == reflect.Struct {
			fields = appendFields(fields, f.Type, f.Index)
		} else if f.IsExported() {
			fields = append(fields, field{f.Name, f.Index})
		}
	}
	return fields
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}
