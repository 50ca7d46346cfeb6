package sched

import (
	"hash/maphash"
	"reflect"
	"testing"

	"sloop/compat/job"
)

// change gives v a value that is not zero.
func change(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.String:
		v.SetString("x")
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		change(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		change(v.Index(0))
	case reflect.Struct:
		change(v.Field(0))
	default:
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
}

func TestEveryResourceIsPartOfTheShape(t *testing.T) {
	seed := maphash.MakeSeed()
	plain := shapeOf(seed, &job.Job{})
	for field := range reflect.TypeFor[job.Resources]().Fields() {
		var j job.Job
		change(reflect.ValueOf(&j.Resources).Elem().FieldByIndex(field.Index))
		if shapeOf(seed, &j) == plain {
			t.Errorf("%s does not count", field.Name)
		}
	}
	if shapeOf(seed, &job.Job{Request: job.Request{Notes: map[job.Note]string{job.NoteGRESFlags: "enforce-binding"}}}) == plain {
		t.Error("--gres-flags does not count")
	}
}

func TestNoNodeIdlesBesideAJobThatFits(t *testing.T) {
	const config = `
[[nodes]]
names = "big"
cpus = 1
memory = "1000M"
tmp_disk = "20G"
[[nodes]]
names = "small"
cpus = 1
memory = "600M"
`
	for name, needsBig := range map[string]with{"disk": func(j *job.Job) { j.TmpDisk = 10240 }, "a little more memory": memory(700)} {
		t.Run(name, func(t *testing.T) {
			s := newSim(t, config)
			for range 100 {
				s.submit(minutes(5), memory(600), needsBig)
			}
			s.expect(s.submit(minutes(5), memory(600)), "small:1")
		})
	}
}
