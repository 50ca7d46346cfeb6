package cli

import (
	"os"
	"testing"
)

func TestATerminalGetsControlCharactersSpelledOut(t *testing.T) {
	const text = "na\u00efve \u20ac\t\x1b]0;title\a\rover\x7f\u009b\x9b\u202e\n"
	const want = "na\u00efve \u20ac\t" + `\x1b]0;title\x07\x0dover\x7f\x9b\x9b\u202e` + "\n"
	for cut := range len(text) {
		file, err := os.Create(t.TempDir() + "/screen")
		if err != nil {
			t.Fatal(err)
		}
		screen := &stream{file: file, checked: true, terminal: true}
		for _, piece := range []string{text[:cut], text[cut:], "raw\r\n"} {
			if n, err := screen.Write([]byte(piece)); n != len(piece) || err != nil {
				t.Fatal(n, err)
			}
		}
		file.Close()
		if got, _ := os.ReadFile(file.Name()); string(got) != want+"raw\r\n" {
			t.Errorf("cut at %d: got %q", cut, got)
		}
	}
}
