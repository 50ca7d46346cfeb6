package main

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sloop/cmd/internal/manual"
)

//go:generate go test -run TestGeneratedFilesAreFresh -update

var update = flag.Bool("update", false, "write the generated files")

const top = "../.."

func TestGeneratedFilesAreFresh(t *testing.T) {
	files, err := manual.Files(slurmCommands, ownCommands())
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		path := filepath.Join(top, name)
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s is stale: run `go generate ./cmd/sloop`", name)
		}
	}
	pages, _ := filepath.Glob(filepath.Join(top, "man", "*")) // The pattern is valid.
	for _, path := range pages {
		if files["man/"+filepath.Base(path)] == "" {
			t.Errorf("%s is the page of no command: delete it", path)
		}
	}
}

func TestEveryOptionIsDescribed(t *testing.T) {
	for _, command := range slices.Concat(slurmCommands, ownCommands()) {
		if command.Manual == nil {
			continue
		}
		for _, row := range command.Manual().Shown() {
			if row.Help == "" {
				t.Errorf("%s %s has no help", command.Name, row.Spelling())
			}
			if row.Caveat() != "" && row.Why == "" {
				t.Errorf("%s %s is not acted on, and has no reason", command.Name, row.Spelling())
			}
		}
	}
}
