package option

import (
	"strconv"

	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/release"
)

// loginOption once took a value.
const loginOption = "get-user-env"

func (c *Caller) isOld(r *row, value string) bool {
	return r.old || r.long == loginOption && value != "" && !c.Slurm.Has(release.LoginTakesValue)
}

func (p *Parser) syntaxOfToday() []getopt.Row {
	var rows []getopt.Row
	for i, row := range p.syntax {
		if row.Long == loginOption && !p.caller.Slurm.Has(release.LoginTakesValue) {
			row.Arg = ""
		}
		if !p.rows[i].old {
			rows = append(rows, row)
		}
	}
	return rows
}

func (o *Options) adaptOld(s setting) {
	text := "--" + s.row.long + " is from an older Slurm, and was taken as --" + s.row.means
	switch {
	case s.row.long == loginOption:
		text = "--" + loginOption + " no longer takes a value, so " + strconv.Quote(s.value) + " was dropped"
	case s.row.means == "":
		text = "--" + s.row.long + " is from an older Slurm, and was dropped"
	}
	o.Adaptations = append(o.Adaptations, job.Adaptation{Rule: job.RuleOldOption, Text: text})
}
