package manual

import (
	"cmp"
	"fmt"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/release"
)

const compatibilityIntroduction = `<!-- Generated from the commands' tables by "go generate ./cmd/sloop". Do not edit. -->
# Compatibility

Every option and report field of the commands of Slurm %s, and what sloop does with it.

| Word | The option |
| --- | --- |
| acts | has the effect that it has in Slurm |
| records | is checked, kept with the job and shown back, and changes nothing else |
| ignores | is accepted, and has no effect |
| refuses | is known, and fails as on a cluster without the feature |

A transcript recorded from Slurm, ` + "`test/conformance/cases/options/names.t`" + `, holds these lists against the real commands'.

| Command | Acts | Records | Ignores | Refuses | Fields |
| --- | ---: | ---: | ---: | ---: | ---: |
`

func compatibility(commands []*cli.Command) string {
	var summary, details strings.Builder
	fmt.Fprintf(&summary, compatibilityIntroduction, release.Latest)
	for _, command := range commands {
		m := command.Manual()
		var counts [getopt.Refuses + 1]int
		fmt.Fprintf(&details, "\n## %s\n\n| Option | sloop | Meaning |\n| --- | --- | --- |\n", command.Name)
		for _, row := range getopt.Rows(m.Options) {
			counts[row.Support]++
			meaning := cmp.Or(row.Help, "another spelling of an option in this table")
			if row.Why != "" {
				meaning += " (" + row.Why + ")"
			}
			writeRow(&details, "`"+row.Spelling()+"`", row.Support.String(), meaning)
		}
		fmt.Fprintf(&summary, "| [%s](#%[1]s) | %d | %d | %d | %d | %d |\n", command.Name,
			counts[getopt.Acts], counts[getopt.Records], counts[getopt.Ignores], counts[getopt.Refuses], len(m.Fields))
		if len(m.Subcommands) > 0 {
			details.WriteString("\n| Subcommand | Meaning |\n| --- | --- |\n")
		}
		for _, sub := range m.Subcommands {
			writeRow(&details, "`"+sub.Name+"`", sub.Help)
		}
		if len(m.Fields) > 0 {
			details.WriteString("\n| Field | Meaning |\n| --- | --- |\n")
		}
		for _, field := range m.Fields {
			writeRow(&details, "`"+fieldName(field)+"`", field.Help)
		}
	}
	return summary.String() + details.String()
}

func writeRow(b *strings.Builder, cells ...string) {
	for _, cell := range cells {
		b.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	b.WriteString("|\n")
}
