package clause

import (
	"slices"
	"strings"
	"testing"
)

func TestKeyword(t *testing.T) {
	const keyword Keyword = "MaxW|allDurationPerJob Wall"
	for word, want := range map[string]bool{"maxw": true, "MAXWALL": true, "wall": true, "max": false, "wal": false, "maxwalls": false} {
		if keyword.Matches(word) != want {
			t.Errorf("%q: want %v", word, want)
		}
	}
}

func TestWords(t *testing.T) {
	got := Words(`add  account bio Description="Bob's lab" qos+='a,b'` + "\r\n")
	if want := []string{"add", "account", "bio", "Description=Bob's lab", "qos+=a,b"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`modify user where name="A,b" set qos-=x`)
	f.Fuzz(func(t *testing.T, line string) {
		for _, word := range Words(line) {
			if c := Parse(word); !strings.HasPrefix(word, c.Name) || slices.Contains(c.Names(), "") {
				t.Errorf("%q gives %+v", word, c)
			}
		}
	})
}
