package hostlist

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestExpand(t *testing.T) {
	for list, want := range map[string]string{
		"":                   "",
		"a b,,c":             "a b c",
		"n[08-11],m":         "n08 n09 n10 n11 m",
		"n[8-011]":           "n8 n9 n10 n11",
		"n[1-2]-ib":          "n1-ib n2-ib",
		"n1]":                "n1]",
		"a[1-2]b[3,5]c[7-8]": "a1b3c7 a1b3c8 a2b3c7 a2b3c8 a1b5c7 a1b5c8 a2b5c7 a2b5c8",
	} {
		names, err := Expand(list)
		if got := strings.Join(names, " "); err != nil || got != want {
			t.Errorf("Expand(%q) = %q, %v; want %q", list, got, err, want)
		}
	}
}

func TestExpandRefuses(t *testing.T) {
	for list, detail := range map[string]string{
		"n[1-":                                  "",
		"n[3-1]":                                "Invalid range: `3-1'",
		strings.Repeat("n", 9999) + "[1-60000]": "Too many hosts in list",
		"n[1,]":                                 "Invalid range: `'",
		"n[1-9999999999]":                       "Too many hosts in range",
		"a[1-60000]b[1-60000]c[1-60000]":        "Too many hosts in list",
	} {
		_, err := Expand(list)
		if bad, ok := errors.AsType[*Error](err); !ok || !strings.Contains(bad.Detail, detail) {
			t.Errorf("Expand(%q): %#v, want the detail %q", list, err, detail)
		}
	}
}

func TestCompress(t *testing.T) {
	for _, c := range []struct{ names, kept, sorted string }{
		{"n3 n1 n2", "n[3,1-2]", "n[1-3]"},
		{"n1 n1 n2", "n[1,1-2]", "n[1,1-2]"},
		{"n099 n100 n99", "n[099-100,99]", "n[99,099-100]"},
		{"n10 n9 n2 m3 n n02 N1", "n[10,9,2],m3,n,n02,N1", "N1,m3,n,n[2,9,02,10]"},
		{"n10 n08 n9 n10 n11", "n[10,08,9-11]", "n[9-11,08,10]"},
		{"a10b1 a9b1 a9b2", "a10b1,a9b[1-2]", "a9b[1-2],a10b1"},
		{"a1b a10b a2b", "a1b,a10b,a2b", "a1b,a2b,a10b"},
	} {
		names := strings.Fields(c.names)
		if kept, sorted := Compress(names), CompressSorted(names); kept != c.kept || sorted != c.sorted {
			t.Errorf("%s: got %s and %s, want %s and %s", c.names, kept, sorted, c.kept, c.sorted)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"n[1-3,7],m", "r[1-2]n[08-11]-ib", "n[1-", "a b", "[0-1]9"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, list string) {
		names, err := Expand(list)
		if err != nil || len(names) > maxRange || strings.ContainsAny(strings.Join(names, ""), "[], \t\n") {
			return
		}
		if again, err := Expand(Compress(names)); err != nil || !slices.Equal(again, names) {
			t.Errorf("%q compresses to %q, which is another list (%v)", list, Compress(names), err)
		}
	})
}
