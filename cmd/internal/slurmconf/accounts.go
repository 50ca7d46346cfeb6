package slurmconf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/cmd/internal/sacctmgr"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

// qos returns the QOS of that name, which it declares if need be. The pointer
// lasts until the next is declared, as do those of account and association.
func (im *importer) qos(name string) *cluster.QOS {
	if name = strings.ToLower(name); !im.HasQOS(name) {
		im.QOS = append(im.QOS, cluster.NewQOS(name))
	}
	return im.FindQOS(name)
}

func (im *importer) account(name, parent string) *cluster.Account {
	if name, parent = strings.ToLower(name), strings.ToLower(parent); !im.HasAccount(name) {
		im.Accounts = append(im.Accounts, cluster.NewAccount(name, parent))
	}
	account := im.Account(name)
	account.Parent = cmp.Or(parent, account.Parent)
	return account
}

func (im *importer) association(user, account string) *cluster.Association {
	id := [2]string{user, im.account(account, "").Name}
	if _, known := im.associationIndex[id]; !known {
		im.associationIndex[id] = len(im.Associations)
		im.Associations = append(im.Associations, cluster.Association{User: user, Account: id[1], Terms: cluster.Terms{Shares: 1}})
	}
	return &im.Associations[im.associationIndex[id]]
}

// each makes the settings one at a time, and notes those that have no counterpart.
func (im *importer) each(part string, pairs []clause.Clause, set func(clause.Clause) error) {
	for _, pair := range pairs {
		if pair.Is("Fl|ags") {
			pair.Operator = clause.Add
			for _, pair.Value = range pair.Items() {
				if set(pair) != nil {
					im.omit(part, pair.Value)
				}
			}
		} else if set(pair) != nil {
			im.omit(part, pair.Name)
		}
	}
}

func (im *importer) setQOS(name string, pairs []clause.Clause) {
	qos := im.qos(name)
	im.each("QOS "+qos.Name, pairs, func(c clause.Clause) error { return sacctmgr.SetQOS(qos, c) })
}

func (im *importer) inheritedQOS(account string) []string {
	if list := im.Inherit(cluster.Terms{}, account).QOS; list != nil {
		return list
	}
	return []string{cluster.NormalQOS}
}

func (im *importer) setAccount(name, parent string, pairs []clause.Clause) {
	account := im.account(name, parent)
	im.each("accounts", pairs, func(c clause.Clause) error { return sacctmgr.SetAccount(account, im.inheritedQOS(account.Parent), c) })
}

func (im *importer) setUser(user, account string, isDefault bool, pairs []clause.Clause) {
	a := im.association(user, account)
	holder := cluster.Account{Terms: a.Terms}
	im.each("users", pairs, func(c clause.Clause) error { return sacctmgr.SetAccount(&holder, im.inheritedQOS(a.Account), c) })
	a.Terms, a.Default = holder.Terms, a.Default || isDefault
}

// readListed reads a row of `sacctmgr show qos`, `assoc`, `account` or `user`.
func (im *importer) readListed(r record) error {
	name, _ := r.get("Name")
	user, _ := r.get("User")
	account, _ := r.get("Account")
	parent, _ := r.get("ParentName")
	usual, _ := r.get("Def Acct")
	if on, _ := r.get("Cluster"); on != "" && im.Name != slurmDefaults().Name && !strings.EqualFold(on, im.Name) {
		im.omit("the associations of other clusters", on)
		return nil
	}
	var settings []clause.Clause
	for _, pair := range r.pairs {
		switch {
		case strings.HasSuffix(pair.Value, "+"):
			return fmt.Errorf("sacctmgr has cut %q short: save its output with -P", pair.Value)
		case pair.Value != "" && pair.Value != "None" && !isAny(pair.Name, "Name", "User", "Account", "ParentName", "Def Acct", "Cluster", "ID"):
			settings = append(settings, settingOf(pair))
		}
	}
	switch {
	case name != "":
		im.setQOS(name, settings)
	case user == "" && account != "":
		im.setAccount(account, parent, settings)
	case user != "" && cmp.Or(account, usual) != "":
		im.setUser(user, cmp.Or(account, usual), account == "" || account == usual, settings)
	}
	return nil
}

// settingOf turns a cell into the setting that would have given it.
func settingOf(cell clause.Clause) clause.Clause {
	switch cell.Name {
	case "Def QOS":
		return pairOf("DefaultQOS", cell.Value)
	case "MaxSubmitPU", "MaxSubmitPA":
		return pairOf(strings.Replace(cell.Name, "Submit", "SubmitJobs", 1), cell.Value)
	case "GraceTime":
		if span, ok := unit.ParseSpan(cell.Value); ok {
			return pairOf(cell.Name, strconv.FormatInt(span.Seconds(), 10))
		}
	}
	return cell
}

// readCommand reads a line such as "sacctmgr -i add qos high Priority=100".
func (im *importer) readCommand(r record) error {
	words := slices.DeleteFunc(slices.Clone(r.words), func(word string) bool {
		return strings.HasPrefix(word, "-") || isAny(word, "sudo", "sacctmgr", "where", "set")
	})
	if len(words) < 3 || !isCommand(words) {
		return nil
	}
	var names, accounts, usual, parent []string
	var settings []clause.Clause
	for _, word := range words[2:] {
		switch c := clause.Parse(word); {
		case c.Operator == clause.Bare || c.Is("N|ames"):
			names = append(names, c.Items()...)
		case c.Is("Ac|counts"):
			accounts = append(accounts, c.Names()...)
		case c.Is("DefaultA|ccount"):
			usual = c.Names()
		case c.Is("Pare|nt"):
			parent = c.Names()
		case !c.Is("Cl|usters"):
			settings = append(settings, c)
		}
	}
	for _, name := range names {
		switch entity := words[1]; {
		case clause.Keyword("Q|OS").Matches(entity):
			im.setQOS(name, settings)
		case clause.Keyword("Ac|counts").Matches(entity):
			im.setAccount(name, strings.Join(parent, ""), settings)
		case clause.Keyword("Cl|usters").Matches(entity):
			im.setAccount(cluster.RootAccount, "", settings)
		case clause.Keyword("U|sers").Matches(entity):
			for _, account := range im.accountsOf(name, accounts, usual) {
				im.setUser(name, account, slices.Contains(usual, account), settings)
			}
		default:
			im.omit("lines for sacctmgr", entity)
		}
	}
	return nil
}

// accountsOf is the accounts that a line is about: those named, or else all of the user's.
func (im *importer) accountsOf(user string, named, usual []string) []string {
	if named == nil {
		for _, a := range im.Associations {
			if a.User == user {
				named = append(named, a.Account)
			}
		}
	}
	return slices.Concat(named, slices.DeleteFunc(slices.Clone(usual), func(account string) bool { return slices.Contains(named, account) }))
}

// completeAccounts declares what is only referred to, and lets in whoever runs the twin.
func (im *importer) completeAccounts(user string) error {
	im.Associations = slices.DeleteFunc(im.Associations, func(a cluster.Association) bool { return a.User == cluster.RootUser })
	if err := im.admitEveryone(user); err != nil {
		return err
	}
	var qos, accounts []string
	for _, p := range im.Partitions {
		qos, accounts = slices.Concat(qos, []string{p.QOS}, p.AllowQOS, p.DenyQOS), slices.Concat(accounts, p.AllowAccounts, p.DenyAccounts)
	}
	for _, q := range im.QOS {
		qos = append(qos, q.Preempts...)
	}
	for _, a := range im.Accounts {
		qos, accounts = append(append(qos, a.QOS...), a.DefaultQOS), append(accounts, a.Parent)
	}
	for _, a := range im.Associations {
		qos = append(append(qos, a.QOS...), a.DefaultQOS)
	}
	if len(im.Associations) > 0 && len(im.QOS) > 0 {
		// Slurm grants only normal, where a cluster.toml that is silent grants all.
		root := im.account(cluster.RootAccount, "")
		root.QOS = im.inheritedQOS(root.Name)
	}
	knowsQOS, knowsAccounts := im.QOS != nil, im.Accounts != nil
	for _, name := range qos {
		if name != "" && knowsQOS {
			im.qos(name)
		}
	}
	for _, name := range accounts {
		if name != "" && name != cluster.RootAccount && knowsAccounts {
			im.account(name, "")
		}
	}
	im.AnyQOS, im.AnyAccount = im.lax || !knowsQOS, im.lax || !knowsAccounts
	return nil
}

// admitEveryone gives AnyUser the associations of the model user. Without one, it gets every account.
func (im *importer) admitEveryone(model string) error {
	isModel := func(a cluster.Association) bool { return a.User == model }
	if len(im.Associations) == 0 {
		return nil
	}
	if model == "" {
		model = im.Associations[0].User
		if slices.ContainsFunc(im.Associations, func(a cluster.Association) bool { return !isModel(a) }) {
			for _, account := range im.Accounts {
				if account.Name != cluster.RootAccount {
					im.Associations = append(im.Associations, cluster.Association{User: cluster.AnyUser, Account: account.Name, Terms: cluster.Terms{Shares: 1}})
				}
			}
			return nil
		}
	}
	if !slices.ContainsFunc(im.Associations, isModel) {
		return fmt.Errorf("found no association of the user %s", model)
	}
	for i, a := range im.Associations {
		if isModel(a) {
			im.Associations[i].User = cluster.AnyUser
		}
	}
	return nil
}
