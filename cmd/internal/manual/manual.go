// Package manual writes the files that are made from the commands' tables: the man
// pages, the completion scripts and docs/compatibility.md. It is no part of the
// binary: a test of cmd/sloop runs it, and fails when the files are stale.
package manual

import (
	"embed"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
)

//go:embed sloop.bash sloop.zsh sloop.fish
var scripts embed.FS

// Files returns the text of each generated file, by its path from the top of the source tree.
func Files(slurm, own []*cli.Command) (map[string]string, error) {
	byName := func(a, b *cli.Command) int { return strings.Compare(a.Name, b.Name) }
	slurm, own = slices.SortedFunc(slices.Values(slurm), byName), slices.SortedFunc(slices.Values(own), byName)
	files := map[string]string{
		"man/sloop.1":           overviewPage(slurm, own),
		"man/cluster.toml.5":    configurationPage(),
		"docs/compatibility.md": compatibility(slurm),
	}
	names := []string{"sloop"}
	for _, command := range slurm {
		names = append(names, command.Name)
		files["man/"+command.Name+".1"] = commandPage(command.Name, command)
	}
	for _, command := range own {
		if command.Manual != nil {
			files["man/sloop-"+command.Name+".1"] = commandPage("sloop "+command.Name, command)
		}
	}
	for _, name := range []string{"sloop.bash", "sloop.zsh", "sloop.fish"} {
		script, err := scripts.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files["completions/"+name] = strings.ReplaceAll(string(script), "COMMANDS", strings.Join(names, " "))
	}
	return files, nil
}
