// Package sacctmgr is the command that shows and changes accounts, users and QOS.
package sacctmgr

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/lookup"
	"sloop/compat/clause"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/spool/accounts"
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
	// View is fetched anew for each subcommand.
	accounts.View
	status int
}

func run(call *cli.Call) int {
	m := &manager{call: call, input: bufio.NewReader(os.Stdin)}
	words, status, done := syntax.Parse(call, &m.options)
	if done {
		return status
	}
	if len(words) > 0 {
		m.perform(words)
	} else {
		call.Prompt(m.input, m.perform)
	}
	return m.status
}

func (m *manager) perform(words []string) {
	err := m.dispatch(words[0], words[1:])
	if err == nil {
		return
	}
	m.status = 1
	m.call.Sayf("%v", err)
}

func (m *manager) dispatch(verb string, words []string) error {
	is := func(k clause.Keyword) bool { return k.Matches(verb) }
	switch {
	case is("sho|w lis|t"):
		return m.show(words)
	case m.readOnly && is("add cre|ate mod|ify upd|ate del|ete rem|ove lo|ad"):
		return errors.New("Can't run this command in readonly mode.")
	case is("add cre|ate"):
		return m.request(accounts.Add, words)
	case is("mod|ify upd|ate"):
		return m.request(accounts.Modify, words)
	case is("del|ete rem|ove"):
		return m.request(accounts.Delete, words)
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
	case is("du|mp"):
		return m.dump(words)
	case is("lo|ad"):
		return m.load(words)
	case is("arc|hive clear rollup shutdown"):
		return accounts.Lacking("sacctmgr " + verb + ": there is no accounting database")
	case !is("quit exi|t"):
		return errors.New("invalid keyword: " + verb)
	case len(words) > 0:
		return errors.New("too many arguments for keyword:" + verb)
	}
	return nil
}

func (m *manager) fetch() (err error) {
	m.client, err = wire.NewClient()
	if err != nil {
		return accounts.AsError(err)
	}
	state, err := wire.Cluster.Do(m.client, &wire.None{})
	if err != nil {
		return accounts.AsError(err)
	}
	m.View = accounts.View{Cluster: &state.Cluster, Host: thisHost{m.client}}
	return nil
}

func (m *manager) ping() error {
	if err := m.fetch(); err != nil {
		return err
	}
	if m.format.Wanted() {
		m.format.Print(m.call, m.Cluster, (*dump.Document).DatabasePing)
		return nil
	}
	m.call.Printf("slurmdbd(primary) at %s is UP\n", dump.ControlHost)
	return nil
}

func (m *manager) reconfigure() error {
	if err := m.fetch(); err != nil {
		return err
	}
	if _, err := wire.Reconfigure.Do(m.client, &wire.Reconfiguration{}); err != nil {
		return accounts.AsError(err)
	}
	return nil
}

// confirm asks a question, to which anything but y is no.
func (m *manager) confirm(question string) bool {
	m.call.Printf("%s (You have 30 seconds to decide)\n(N/y): ", question)
	m.call.Out.Flush()
	answer, _ := m.input.ReadString('\n') // what came before the end of the input still counts
	m.call.Printf("\n")
	if answer == "" {
		m.call.Printf("error: Inappropriate ioctl for device\n")
	}
	for _, key := range strings.ToLower(answer) {
		if strings.ContainsRune("yn\r\n", key) {
			return key == 'y'
		}
		m.call.Printf("Y or N please\n(N/y): \n")
	}
	return false
}

func (m *manager) show(words []string) error {
	list, err := accounts.Choose(m.listings(), words, "list", `"Account", "Association", "Cluster", "Configuration",
"Event", "Federation", "Problem", "QOS", "Resource", "Reservation",
"RunAwayJobs", "Stats", "Transaction", "TRES", "User", or "WCKey"`)
	if err != nil {
		return err
	}
	if err := m.fetch(); err != nil {
		return err
	}
	return list(words[1:])
}

// request has the dispatcher decide a change. It is decided again after the user's
// yes, and proposed again if it has come to something else meanwhile.
func (m *manager) request(verb accounts.Verb, words []string) error {
	request := &accounts.Request{Verb: verb, Words: words, Ask: !m.immediate}
	for {
		reply, err := m.decide(request)
		if err != nil {
			return err
		}
		m.report(reply)
		if reply.Proposal == "" {
			return nil
		}
		if request.Agreed != "" {
			m.call.Printf(" The accounts have changed since you were asked.\n")
		}
		m.call.Printf("%s", reply.Proposal)
		if !m.confirm("Would you like to commit changes?") {
			m.call.Printf(" Changes Discarded\n")
			return nil
		}
		request.Agreed = reply.Proposal
	}
}

// decide sends a request, with the facts about this host that the dispatcher asks for.
func (m *manager) decide(request *accounts.Request) (*accounts.Reply, error) {
	client, err := wire.NewClient()
	for err == nil {
		var reply *accounts.Reply
		if reply, err = wire.Accounts.Do(client, request); err != nil {
			break
		}
		if reply.Questions == nil {
			return reply, nil
		}
		err = request.Facts.Answer(reply.Questions, thisHost{client})
	}
	return nil, accounts.AsError(err)
}

func (m *manager) report(reply *accounts.Reply) {
	m.call.Printf("%s", reply.Output)
	if reply.Error != "" {
		m.call.Sayf("%s", strings.TrimSuffix(reply.Error, "\n"))
	}
	if reply.Failed {
		m.status = 1
	}
}

// thisHost looks users up, and asks history what they have charged.
type thisHost struct{ client *wire.Client }

func (thisHost) IsUser(name string) bool {
	_, exists := lookup.User(name)
	return exists
}

// Groups asks id(1), which unlike a static binary knows the users of LDAP and the like.
func (thisHost) Groups(user string) []string {
	groups, err := exec.Command("id", "-Gn", "--", user).Output()
	if err != nil {
		return nil
	}
	return strings.Fields(string(groups))
}

func (h thisHost) Charges(users []string) (charges []accounts.Charge, err error) {
	var filter wire.HistoryFilter
	for _, name := range users {
		if uid, ok := lookup.User(name); ok {
			filter.UIDs = append(filter.UIDs, uid)
		}
	}
	if len(users) > 0 && len(filter.UIDs) == 0 {
		return nil, nil
	}
	seen := map[accounts.Charge]bool{}
	err = wire.History.Each(h.client, &filter, func(j *job.Job) error {
		if charge := (accounts.Charge{User: j.User, Account: j.Account}); !seen[charge] && j.Account != "" {
			seen[charge], charges = true, append(charges, charge)
		}
		return nil
	})
	return charges, err
}
