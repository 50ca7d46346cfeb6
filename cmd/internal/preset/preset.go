// Package preset owns the ready-made clusters, each a commented cluster.toml
// that is named for what it teaches.
package preset

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"sloop/spool/cluster"
)

//go:embed *.toml
var files embed.FS

const extension = ".toml"

// Names lists the presets in alphabetical order.
func Names() []string {
	entries, _ := files.ReadDir(".")
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), extension)
	}
	return names
}

// Text returns a preset's cluster.toml.
func Text(name string) (text []byte, ok bool) {
	text, err := files.ReadFile(strings.ToLower(name) + extension)
	return text, err == nil
}

// Summary is the sentence on a preset's first line.
func Summary(name string) string {
	text, _ := Text(name)
	line, _, _ := strings.Cut(string(text), "\n")
	return strings.TrimPrefix(line, "# ")
}

// Resolve reads the value of a --cluster option: a file or, if there is none of
// that name, a preset. The path is for messages, and for a preset is no real one.
func Resolve(fileOrPreset string) (path string, text []byte, err error) {
	text, err = cluster.ReadFile(fileOrPreset)
	if err == nil {
		return fileOrPreset, text, nil
	}
	if text, ok := Text(fileOrPreset); ok {
		return fileOrPreset + extension, text, nil
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is neither a file nor a preset (%s)", fileOrPreset, strings.Join(Names(), ", "))
	}
	return "", nil, err
}
