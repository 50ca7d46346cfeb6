// Package sreport is the command that adds up the usage of a period.
package sreport

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"

	"sloop/cmd/internal/cli"
	"sloop/compat/clause"
	"sloop/compat/getopt"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// Command is sreport.
var Command = &cli.Command{Name: "sreport", Summary: "add up usage by account, user or job size", Manual: manual, Run: run}

// reporter is one run of the command.
type reporter struct {
	settings
	call    *cli.Call
	client  *wire.Client
	cluster *cluster.Cluster
	status  int
}

func run(call *cli.Call) int {
	r := &reporter{call: call}
	r.tres = os.Getenv(tresVariable)
	words, status, done := syntax.Parse(call, &r.settings)
	if done {
		return status
	}
	r.chooseUnit(r.unitName)
	if len(words) > 0 {
		r.perform(words)
	} else {
		call.Prompt(bufio.NewReader(os.Stdin), r.perform)
	}
	return r.status
}

func (r *reporter) perform(words []string) {
	if err := r.dispatch(words); err != nil {
		r.status = syntax.Report(r.call, err)
	}
}

// kind is one report. One that only Slurm has lacks a function.
type kind struct {
	word  clause.Keyword
	write func(*query) error
	// takes holds the conditions that it has besides those of the period.
	takes clause.Keyword
}

// family is the reports under one first word.
type family struct {
	word  clause.Keyword
	kinds []kind
	// valid is Slurm's list of them.
	valid string
}

func (r *reporter) families() []family {
	const (
		byAssociation = usersWord + " " + accountsWord + " " + qosWord
		bySize        = usersWord + " " + accountsWord + " " + partitionsWord + " " + groupingWord
	)
	return []family{
		{"cl|uster", []kind{
			{"AccountUtilizationByU|ser AU", r.accountsByUser, byAssociation}, {"AccountUtilizationByQ|OS AQ", r.accountsByQOS, byAssociation},
			{"UserUtilizationByA|ccount UA", r.usersByAccount, byAssociation}, {"Ut|ilization", r.utilization, ""},
			{word: "UserUtilizationByW|ckey UW WC|KeyUtilizationByUser"},
		}, `"AccountUtilizationByUser", "AccountUtilizationByQOS", "UserUtilizationByAccount", "UserUtilizationByWckey", "Utilization", and "WCKeyUtilizationByUser"`},
		{"j|ob", []kind{{"S|izesByAccount", r.sizes, bySize}, {word: "SizesByAccountA|ndWcKey SizesByW|cKey"}}, `"SizesByAccount, SizesByAccountAndWcKey, and  SizesByWckey"`},
		{"r|eservation resv", []kind{{"U|tilization", r.reservations, namesWord}}, `"Utilization"`},
		{"u|ser", []kind{{"T|opUsage", r.topUsers, usersWord + " " + accountsWord + " " + topWord}}, `"Top"`},
	}
}

func (r *reporter) dispatch(words []string) error {
	for _, f := range r.families() {
		if f.word.Matches(words[0]) {
			return r.report(f, words)
		}
	}
	switch is := func(k clause.Keyword) bool { return k.Matches(words[0]) }; {
	case is("h|elp"):
		return getopt.ErrHelp
	case is("vers|ion"):
		return getopt.ErrVersion
	case is("t|ime") && len(words) > 1:
		r.chooseUnit(words[1])
	case !is("quit exi|t"):
		return cli.Verbatim("invalid keyword: " + words[0])
	}
	return nil
}

func (r *reporter) report(f family, words []string) (err error) {
	if len(words) < 2 {
		return cli.Verbatim("too few arguments for keyword:" + words[0])
	}
	i := slices.IndexFunc(f.kinds, func(k kind) bool { return k.word.Matches(words[1]) })
	switch {
	case i < 0:
		return cli.Verbatim(fmt.Sprintf("Not valid report %s\nValid %s reports are, %s", words[1], f.word, f.valid))
	case f.kinds[i].write == nil:
		return errors.New("sloop does not have the report " + words[0] + " " + words[1])
	}
	r.client, err = wire.NewClient()
	if err != nil {
		return err
	}
	state, err := wire.Cluster.Do(r.client, &wire.None{})
	if err != nil {
		return err
	}
	r.cluster = &state.Cluster
	q, err := r.readQuery(f.kinds[i].takes, words[2:])
	if err != nil {
		return err
	}
	return f.kinds[i].write(q)
}
