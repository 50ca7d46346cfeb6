package option

import (
	"slices"
	"strings"
)

// Export is the value of --export.
type Export struct {
	// All passes on the whole environment.
	All bool
	// Bare is NIL, which unlike NONE does not bring the login environment.
	Bare bool
	// Items are NAME or NAME=VALUE.
	Items []string

	// beforeAll counts the items ahead of ALL.
	beforeAll int
	// unclosed is the last item, if its quote is still open.
	unclosed string
}

// parseExport splits text at the commas that are outside quotes, which it keeps unless they enclose an item.
func parseExport(text string) Export {
	export := Export{Bare: strings.EqualFold(text, "NIL")}
	var quote byte
	start := 0
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) && quote != 0:
			export.unclosed = text[start:]
			export.add(export.unclosed)
		case i == len(text) || text[i] == ',' && quote == 0:
			export.add(text[start:i])
			start = i + 1
		case text[i] == quote:
			quote = 0
		case quote == 0 && (text[i] == '"' || text[i] == '\''):
			quote = text[i]
		}
	}
	return export
}

func (e *Export) add(item string) {
	if last := len(item) - 1; last > 0 && item[0] == item[last] && (item[0] == '"' || item[0] == '\'') {
		item = item[1:last]
	}
	switch strings.ToUpper(item) {
	case "ALL":
		e.All, e.beforeAll = true, len(e.Items)
	case "NIL", "NONE", "":
	default:
		e.Items = append(e.Items, item)
	}
}

// Export is what --export asks for, which is everything where it is not given.
func (o *Options) Export() Export {
	if !o.Given("export") {
		return Export{All: true}
	}
	return parseExport(o.Text("export"))
}

// CheckExport complains of a quote that --export leaves open.
func (o *Options) CheckExport() {
	if item := o.Export().unclosed; item != "" {
		o.say(Failure, "Improperly formed environment variable (%s)", item)
	}
}

// Apply returns the entries of environment that pass, and e's own. Of two for one
// name the later item's wins, but the environment's Slurm variables always do.
func (e Export) Apply(environment []string) []string {
	if e.All && e.Items == nil {
		return environment
	}
	inherited := make(map[string]string, len(environment))
	for _, entry := range environment {
		inherited[variableName(entry)] = entry
	}
	var entries []string
	for i, item := range e.Items {
		entry, present := inherited[variableName(item)]
		overruled := i < e.beforeAll || strings.HasPrefix(item, "SLURM_")
		switch {
		case strings.Contains(item, "=") && (!present || !overruled):
			entries = append(entries, item)
		case present:
			entries = append(entries, entry)
		}
	}
	if !e.All {
		environment = slices.DeleteFunc(slices.Clone(environment), func(entry string) bool { return !strings.HasPrefix(entry, "SLURM_") })
	}
	return override(environment, entries)
}

func variableName(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}

// override returns environment with entries in place of those of the same names.
func override(environment, entries []string) []string {
	last := make(map[string]int, len(entries))
	for i, entry := range entries {
		last[variableName(entry)] = i
	}
	merged := make([]string, 0, len(environment)+len(entries))
	for _, entry := range environment {
		if _, replaced := last[variableName(entry)]; !replaced {
			merged = append(merged, entry)
		}
	}
	for i, entry := range entries {
		if last[variableName(entry)] == i {
			merged = append(merged, entry)
		}
	}
	return merged
}
