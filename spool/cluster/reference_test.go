package cluster

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

//go:generate go test -run TestReferenceIsFresh -update

var update = flag.Bool("update", false, "write the reference in docs/configuration.md")

func TestReferenceIsFresh(t *testing.T) {
	const path, marker = "../../docs/configuration.md", "<!-- The rest is written by `go generate ./spool/cluster`. -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(page), marker)
	want := introduction + marker
	for _, section := range Reference() {
		want += fmt.Sprintf("\n### `%s`\n\n%s\n\n| Key | Type | Default | Meaning |\n| --- | --- | --- | --- |\n", section.Header, section.Meaning)
		for _, key := range section.Keys {
			want += fmt.Sprintf("| `%s` | %s | %s | %s |\n", key.Name, key.Type, key.Default, key.Meaning)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(page) != want {
		t.Error("docs/configuration.md is stale: run `go generate ./spool/cluster`")
	}
}
