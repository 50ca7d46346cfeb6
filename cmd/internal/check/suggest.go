package check

import (
	"errors"
	"slices"
	"strings"

	"sloop/compat/getopt"
	"sloop/compat/option"
)

// distance counts the letters to add, drop, change or swap with a neighbour to turn a into b.
func distance(a, b string) int {
	var older, old, row []int
	for i := 0; i <= len(a); i++ {
		older, old, row = old, row, make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = old[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(older[j-2], old[j], row[j-1])
			default:
				row[j] = 1 + min(old[j-1], old[j], row[j-1])
			}
		}
	}
	return row[len(b)]
}

func modernize(o *option.Options) string {
	for _, use := range o.Uses() {
		if !use.Hidden {
			return "write --" + use.Long
		}
	}
	return "remove it"
}

// fixFor advises on the refusal of one directive, which got as far as o.
func fixFor(refusal error, words []string, o *option.Options) string {
	mistake, misspelled := errors.AsType[*getopt.SyntaxError](refusal)
	spacedSign := strings.Contains(strings.Join(words, " "), " =") || strings.Contains(strings.Join(words, " "), "= ")
	switch last, applied := o.Last(); {
	case spacedSign:
		return "leave no space around the ="
	case misspelled && strings.HasPrefix(mistake.Message, "unrecognized"):
		return suggest(mistake.Word)
	case misspelled:
		return "`sbatch --help` shows how each option is written"
	case strings.HasPrefix(refusal.Error(), "Invalid directive"):
		return "begin each option with its dashes, quote a value that has spaces, and put # before a comment"
	case applied:
		return "write " + last.Spelling() + ": " + last.Help
	}
	return "`sbatch --help` shows how each option is written"
}

// suggest advises on an option that sbatch does not have.
func suggest(word string) string {
	const longest = 64
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	if slices.ContainsFunc(option.Srun.Rows(), func(row getopt.Row) bool { return row.Long == name }) {
		return "--" + name + " is an option of srun: give it to srun, in the script's body"
	}
	name = strings.ReplaceAll(strings.ToLower(name[:min(len(name), longest)]), "_", "-")
	nearest := map[string]string{"walltime": "time", "memory": "mem", "queue": "partition", "name": "job-name"}[name]
	if nearest == "" {
		nearest = nearestOption(name)
	}
	if nearest == "" {
		return "remove it, unless a plug-in of your site adds it"
	}
	return "write --" + nearest
}

// nearestOption returns the option that name is a slip for, or "".
func nearestOption(name string) (nearest string) {
	least := 1 + (len(name)+1)/4
	for _, row := range option.Sbatch.Rows() {
		if d := distance(name, row.Long); d < least && !row.Hidden {
			nearest, least = row.Long, d
		}
	}
	return nearest
}
