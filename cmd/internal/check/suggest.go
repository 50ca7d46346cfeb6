package check

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"sloop/compat/getopt"
	"sloop/compat/option"
	"sloop/compat/release"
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

// pluginOptions are added by plug-ins that many sites have: Shifter, uenv, EAR, Cray's and the container engine of CSCS.
const pluginOptions = "image volume module uenv uenv-file uenv-mount view environment ear ear-policy ear-verbose ear-user-db ccm"

// judgeRefusal advises on the refusal of a directive or a call, which got as far as o, if anywhere.
func judgeRefusal(command option.Command, refusal error, words []string, o *option.Options) (Severity, string) {
	if mistake, ok := errors.AsType[*getopt.SyntaxError](refusal); ok {
		if name, _, _ := strings.Cut(strings.TrimLeft(mistake.Word, "-"), "="); slices.Contains(strings.Fields(pluginOptions), name) {
			return Note, "remove it, unless your site has the plug-in that adds it"
		}
	}
	return Error, fixFor(command, refusal, words, cmp.Or(o, &option.Options{}))
}

func fixFor(command option.Command, refusal error, words []string, o *option.Options) string {
	help := "`" + command.String() + " --help` shows how each option is written"
	mistake, misspelled := errors.AsType[*getopt.SyntaxError](refusal)
	spacedSign := strings.Contains(strings.Join(words, " "), " =") || strings.Contains(strings.Join(words, " "), "= ")
	switch last, applied := o.Last(); {
	case spacedSign:
		return "leave no space around the ="
	case misspelled && strings.HasPrefix(mistake.Message, "unrecognized"):
		return suggest(command, mistake.Word)
	case misspelled:
		return help
	case strings.HasPrefix(refusal.Error(), "Invalid directive"):
		return "begin each option with its dashes, quote a value that has spaces, and put # before a comment"
	case applied:
		return "write " + last.Spelling() + ": " + last.Help
	}
	return help
}

// suggest advises on an option that a command does not have.
func suggest(command option.Command, word string) string {
	const longest = 64
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	isIt := func(row getopt.Row) bool { return row.Long == name }
	having := slices.DeleteFunc(release.All(), func(v release.Version) bool { return !slices.ContainsFunc(command.RowsIn(v), isIt) })
	switch {
	case len(having) > 0:
		return "remove it: --" + name + " is an option of Slurm " + release.Describe(having)
	case slices.ContainsFunc(option.Srun.Rows(), isIt):
		return "--" + name + " is an option of srun: give it to srun, in the script's body"
	case slices.ContainsFunc(option.Sbatch.Rows(), isIt):
		return "--" + name + " is an option of sbatch: give it in a directive"
	}
	name = strings.ReplaceAll(strings.ToLower(name[:min(len(name), longest)]), "_", "-")
	nearest := map[string]string{"walltime": "time", "memory": "mem", "queue": "partition", "name": "job-name"}[name]
	if nearest == "" {
		nearest = nearestOption(command, name)
	}
	if nearest == "" {
		return "remove it, unless a plug-in of your site adds it"
	}
	return "write --" + nearest
}

// nearestOption returns the option that name is a slip for, or "".
func nearestOption(command option.Command, name string) (nearest string) {
	least := 1 + (len(name)+1)/4
	for _, row := range command.Rows() {
		if d := distance(name, row.Long); d < least && !row.Hidden {
			nearest, least = row.Long, d
		}
	}
	return nearest
}
