package feature

import "testing"

func TestMatches(t *testing.T) {
	for text, want := range map[string]bool{
		"": true, "a": true, "a&": true, "a,b": true, "a&c": false, "c|b": true,
		"a|c&d": false, "c&d|a": true, "a|(c&d)": true, "(a|c)&d": false, "c*2": true,
	} {
		e, err := Parse(text)
		if got := e.Every.Matches([]string{"a", "b"}); err != nil || got != want {
			t.Errorf("%q: got %t, %v", text, got, err)
		}
	}
}

func TestBrackets(t *testing.T) {
	if e, err := Parse("x&[a|(b&c)]"); err != nil || len(e.Every) != 1 || len(e.Choices) != 2 {
		t.Errorf("got %+v, %v", e, err)
	}
	if e, err := Parse("[a*2&(b|c)*1]"); err != nil || len(e.Counts) != 2 || e.Counts[0].Nodes != 2 {
		t.Errorf("got %+v, %v", e, err)
	}
}

func TestMalformed(t *testing.T) {
	for _, text := range []string{"&a", "a||b", "(a", "a)", "((a))", "[a", "a*", "a*0", "a*1&b*1", "a*1|b", "(a&b)*1", "[a|b]&[a|b]", "()"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("x&[a*2&(b|c)*1]")
	f.Fuzz(func(t *testing.T, text string) {
		e, err := Parse(text)
		if err == nil && !e.Every.Matches(Names(text)) {
			t.Errorf("%q rejects a node that has all its features", text)
		}
	})
}
