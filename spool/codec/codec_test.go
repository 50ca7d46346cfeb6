package codec

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

type Inner struct {
	Count  int32
	Factor float64
}

type sample struct {
	Text string
	Inner
	On     bool
	Size   uint16
	Bytes  []byte
	List   []string
	Rows   []Inner
	Notes  map[string]string
	ByID   map[uint32]Inner
	Chosen *int
}

func FuzzRoundTrip(f *testing.F) {
	for i, text := range []string{"", "plain", "caf\xe9", "line\nbreak,", "\U0010ffe9", "\xf4\x8f", `\ufffd`, "\ufffd\x00<\u2028"} {
		f.Add(text, int32(1-i))
	}
	f.Fuzz(func(t *testing.T, text string, n int32) {
		inner := Inner{n, float64(n) / 3}
		want := sample{text, inner, n > 0, uint16(n), []byte(text + "."), []string{text, ""}, []Inner{{}, inner},
			map[string]string{text: text}, map[uint32]Inner{uint32(n): inner}, new(0)}
		encoded := Append(nil, &want)
		if !json.Valid(encoded) || bytes.IndexByte(encoded, '\n') >= 0 {
			t.Fatalf("encoded as %q", encoded)
		}
		got := sample{Text: "stale"}
		if err := Decode(encoded, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s came back as %+v, %v", encoded, got, err)
		}
	})
}

// FuzzDecode holds any text to this: what was read can be written, and read again.
func FuzzDecode(f *testing.F) {
	f.Add(`{"New":{"a":[1,{"b":null}]},"Size":3,"Text":"x","ByID":{"7":{"Count":-1}},"Bytes":"YQ==","Factor":1e-3}`)
	f.Add(`{"List":["a",]]`)
	f.Fuzz(func(t *testing.T, text string) {
		var first, second sample
		if Decode([]byte(text), &first) != nil {
			return
		}
		encoded := Append(nil, &first)
		if err := Decode(encoded, &second); err != nil || len(Append(nil, &second)) != len(encoded) {
			t.Fatalf("%s: %v", encoded, err)
		}
	})
}

func TestZeroFieldsAreLeftOutAndUnknownOnesSkipped(t *testing.T) {
	var got sample
	err := Decode([]byte(`{"New":{"Text":["no",{}]},"Count":2,"Newer":7,"Text":"yes","List":[]}`), &got)
	if text := string(Append(nil, &got)); err != nil || text != `{"Text":"yes","Count":2}` {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestBadTextIsRefused(t *testing.T) {
	for _, text := range []string{``, `{`, `[]`, `{"Text":1}`, `{"Size":65536}`, `{"Count":1.5}`, `{"On":"yes"}`, `{1:2}`, `{"Bytes":"!"}`, `{"List":["a"}`} {
		if Decode([]byte(text), &sample{}) == nil {
			t.Errorf("%s was taken", text)
		}
	}
	var large []struct{ Room [4096]byte }
	if Decode([]byte("["+strings.Repeat("{},", 1000)+"{}]"), &large) == nil {
		t.Error("a short text was let fill megabytes")
	}
}
