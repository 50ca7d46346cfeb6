package codec

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
)

type sample struct {
	Text  string
	List  []string
	Notes map[string]string
	Next  *sample
}

func FuzzStringsSurviveByteForByte(f *testing.F) {
	for _, text := range []string{"", "plain", "caf\xe9", "line\nbreak", "\U0010ffe9", "\xf4\x8f", `\ufffd`, "\ufffd\x00<\u2028"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := sample{Text: text, List: []string{text}, Notes: map[string]string{text: text}, Next: &sample{Text: text}}
		encoded, err := Append(nil, &want)
		if err != nil || !json.Valid(encoded) || bytes.IndexByte(encoded, '\n') >= 0 || want.Next.Text != text {
			t.Fatalf("encoded as %q, %v", encoded, err)
		}
		var got sample
		if err := Decode(encoded, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q came back as %+v, %v", text, got, err)
		}
	})
}
