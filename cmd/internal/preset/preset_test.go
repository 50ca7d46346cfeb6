package preset

import (
	"os"
	"strings"
	"testing"

	"sloop/spool/cluster"
)

func TestEveryPresetLoads(t *testing.T) {
	for _, name := range Names() {
		path, text, err := Resolve(name)
		if err != nil {
			t.Fatal(err)
		}
		if c, err := cluster.Parse(cluster.Source{Path: path, Text: text}); err != nil || c.Open {
			t.Errorf("%s does not describe a cluster: %v", name, err)
		}
	}
}

func TestAFileGoesBeforeAPreset(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("fifo", []byte("# mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, text, _ := Resolve("fifo"); string(text) != "# mine" {
		t.Errorf("got %.20q", text)
	}
	if _, _, err := Resolve("lifo"); err == nil || !strings.Contains(err.Error(), "first-course") {
		t.Errorf("the error does not list the presets: %v", err)
	}
}
