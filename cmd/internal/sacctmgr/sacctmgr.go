// Package sacctmgr is the command that shows and changes accounts, users and QOS.
package sacctmgr

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"sloop/cmd/internal/clause"
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/getopt"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// Command is sacctmgr.
var Command = &cli.Command{Name: "sacctmgr", Summary: "show and change accounts, users and QOS", Manual: manual, Run: run}

// manager is one run of the command.
type manager struct {
	options
	call   *cli.Call
	input  *bufio.Reader
	client *wire.Client
	// cluster is fetched anew for each subcommand.
	cluster *cluster.Cluster
	status  int
}

// An error is printed as it is, on standard error; a notice on standard output.
// Slurm uses both for failures.
type notice string

func (n notice) Error() string { return string(n) }

// lacking is the error for a part of Slurm's sacctmgr that has no counterpart.
func lacking(what string) error {
	return fmt.Errorf("sacctmgr: error: sloop does not have %s", what)
}

func (m *manager) reader() reader { return reader{cluster: m.cluster} }

// echoer is the reader of settings that are to be shown back.
func (m *manager) echoer() reader { return reader{cluster: m.cluster, keepsLifted: true} }

func run(call *cli.Call) int {
	m := &manager{call: call, input: bufio.NewReader(os.Stdin)}
	words, status, done := syntax.Parse(call, &m.options)
	if done {
		return status
	}
	if len(words) > 0 {
		m.perform(words)
	} else {
		clause.Prompt(call, m.input, m.perform)
	}
	return m.status
}

func (m *manager) perform(words []string) {
	err := m.dispatch(words[0], words[1:])
	if err == nil {
		return
	}
	m.status = 1
	if _, ok := errors.AsType[notice](err); ok {
		m.call.Printf("%v\n", err)
	} else {
		m.call.Sayf("%v", err)
	}
}

func (m *manager) dispatch(verb string, words []string) error {
	is := func(k clause.Keyword) bool { return k.Matches(verb) }
	switch {
	case is("sho|w lis|t"):
		return m.choose(m.listings(), words, "list", `"Account", "Association", "Cluster", "Configuration",
"Event", "Federation", "Problem", "QOS", "Resource", "Reservation",
"RunAwayJobs", "Stats", "Transaction", "TRES", "User", or "WCKey"`)
	case m.readOnly && is("add cre|ate mod|ify upd|ate del|ete rem|ove"):
		return errors.New("Can't run this command in readonly mode.")
	case is("add cre|ate"):
		return m.choose(m.additions(), words, "add", addable)
	case is("mod|ify upd|ate"):
		return m.choose(m.modifications(), words, "modify", `"Account", "Cluster", "Federation", "Job", "QOS", "Resource" or "User"`)
	case is("del|ete rem|ove"):
		return m.choose(m.deletions(), words, "delete", addable)
	case is("he|lp"):
		syntax.Report(m.call, getopt.ErrHelp)
	case is("vers|ion"):
		syntax.Report(m.call, getopt.ErrVersion)
	case is("as|sociations"):
		m.withAssociations = true
	case is("o|neliner quie|t verb|ose"): // as their options, they change nothing
	case is("ping"):
		return m.ping()
	case is("reconf|igure"):
		return m.reconfigure()
	case is("arc|hive clear dump load rollup shutdown"):
		return lacking("sacctmgr " + verb + ": the cluster is kept in cluster.toml, and `sloop export` writes it out")
	case !is("quit exi|t"):
		return errors.New("invalid keyword: " + verb)
	case len(words) > 0:
		return errors.New("too many arguments for keyword:" + verb)
	}
	return nil
}

const addable = `"Account", "Cluster", "Coordinator", "Federation", "QOS", "Resource", or "User"`

// The entities.
const (
	accountWord     clause.Keyword = "Ac|counts Acct"
	associationWord clause.Keyword = "As|sociations"
	clusterWord     clause.Keyword = "Cl|usters"
	coordinatorWord clause.Keyword = "Coo|rdinators"
	qosWord         clause.Keyword = "Q|OS"
	userWord        clause.Keyword = "U|sers"
)

// The words that are conditions, settings and fields of a user.
const (
	adminLevelWord     clause.Keyword = "Ad|minLevel"
	defaultAccountWord clause.Keyword = "DefaultA|ccount"
)

// entity is what a verb can act on. One that only Slurm has lacks a function.
type entity struct {
	word clause.Keyword
	act  func(words []string) error
}

func (m *manager) choose(entities []entity, words []string, verb, valid string) error {
	for _, e := range entities {
		if len(words) == 0 || !e.word.Matches(words[0]) {
			continue
		}
		if e.act == nil {
			return lacking(fmt.Sprintf("sacctmgr %s %s", verb, words[0]))
		}
		if err := m.fetch(); err != nil {
			return err
		}
		return e.act(words[1:])
	}
	return fmt.Errorf("No valid entity in %s command\nInput line must include %s", verb, valid)
}

func trouble(err error) error { return fmt.Errorf("sacctmgr: error: %w", err) }

func (m *manager) fetch() (err error) {
	if m.client, err = wire.NewClient(); err != nil {
		return trouble(err)
	}
	state, err := wire.Cluster.Do(m.client, &wire.None{})
	if err != nil {
		return trouble(err)
	}
	m.cluster = &state.Cluster
	return nil
}

func (m *manager) ping() error {
	if err := m.fetch(); err != nil {
		return err
	}
	if m.format.Wanted() {
		m.format.Print(m.call, m.cluster, (*dump.Document).DatabasePing)
		return nil
	}
	m.call.Printf("slurmdbd(primary) at %s is UP\n", dump.ControlHost)
	return nil
}

func (m *manager) reconfigure() error {
	if err := m.fetch(); err != nil {
		return err
	}
	if _, err := wire.Reconfigure.Do(m.client, &wire.None{}); err != nil {
		return trouble(err)
	}
	return nil
}
