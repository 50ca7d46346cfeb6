package slurmconf

import (
	"fmt"
	"regexp"
	"sync"
)

// placeholder matches the start of what Jinja, ERB, Go, the shell, sed or a reader is to replace.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{[{%a-zA-Z]|<[<%a-zA-Z]|\$[({a-zA-Z_]|%\(|@\w+@|__[A-Z]\w*__|%%?[A-Z_]{3,}%`)
})

// templateLogic matches a line that stands for others, or decides whether they count.
var templateLogic = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(\{[{%]|<%|(\$\{\w+\}|@\w+@)\s*$)`)
})

func isTemplateLogic(line string) bool { return templateLogic().MatchString(line) }

func templateError(text string) error {
	return fmt.Errorf("this is a template, with %.60q still to be filled in: give the file that the cluster has, or the saved output of `scontrol show`", text)
}

// checkFilledIn refuses a placeholder in a value that the twin takes. One in a host name or a path does no harm.
func checkFilledIn(r record) error {
	for i, pair := range r.pairs {
		if placeholder().MatchString(pair.Value) && (i == 0 && isEntry(r) || isTaken(pair.Name)) {
			return templateError(pair.Text)
		}
	}
	return nil
}

func isTaken(key string) bool {
	im := importer{Cluster: slurmDefaults()}
	for _, table := range [][]parameter{im.settings(), new(nodeLine).parameters(), partitionParameters(new(im.NewPartition("")))} {
		if findParameter(table, key) != nil {
			return true
		}
	}
	return isAny(key, "Nodes")
}
