package slurmconf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/clause"
	"sloop/compat/unit"
	"sloop/spool/accounts"
	"sloop/spool/cluster"
	"sloop/spool/sched"
)

// enforcement is AccountingStorageEnforce: whether Slurm checks the names of accounts and of QOS, and their limits.
type enforcement struct{ accounts, qos, limits bool }

func (e *enforcement) read(flag string) bool {
	switch flag {
	case "0", "NOJOBS", "NOSTEPS":
		return flag == "0"
	case "QOS":
		e.qos = true
	case "LIMITS", "2", "SAFE":
		e.limits = true
	}
	e.accounts = true
	return flag != "WCKEYS"
}

// qos returns the QOS of that name, which it declares if need be. The pointer
// lasts until the next is declared, as do those of account and association.
func (im *importer) qos(name string) *cluster.QOS {
	name = strings.ToLower(name)
	if !im.HasQOS(name) {
		im.QOS = append(im.QOS, cluster.NewQOS(name))
	}
	return im.FindQOS(name)
}

func (im *importer) account(name, parent string) *cluster.Account {
	name, parent = strings.ToLower(name), strings.ToLower(parent)
	if !im.HasAccount(name) {
		im.Accounts = append(im.Accounts, cluster.NewAccount(name, parent))
	}
	account := im.Account(name)
	account.Parent = cmp.Or(parent, account.Parent)
	return account
}

// holder identifies a user's association.
type holder struct{ user, account, partition string }

func (im *importer) association(who holder) *cluster.Association {
	who.account = im.account(who.account, "").Name
	if _, known := im.associationIndex[who]; !known {
		a := cluster.NewAssociation(who.user, who.account)
		a.Partition = who.partition
		im.associationIndex[who], im.Associations = len(im.Associations), append(im.Associations, a)
	}
	return &im.Associations[im.associationIndex[who]]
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
		} else if err := set(pair); err != nil && isAny(pair.Name, "Admin", "AdminLevel", "Descr", "Description", "Org", "Organization", "Def WCKey", "DefaultWCKey", "WCKeys", "Coordinator") {
			im.harmless.add(part, pair.Name)
		} else if err != nil {
			im.omit(part, pair.Name)
		}
	}
}

func (im *importer) setQOS(name string, pairs []clause.Clause) {
	qos := im.qos(name)
	im.each("QOS "+qos.Name, pairs, func(c clause.Clause) error { return accounts.SetQOS(qos, c) })
}

func (im *importer) setAccount(name, parent string, pairs []clause.Clause) {
	account := im.account(name, parent)
	im.each("accounts", pairs, func(c clause.Clause) error { return accounts.SetAccount(account, c) })
}

func (im *importer) setUser(who holder, isDefault bool, pairs []clause.Clause) {
	a := im.association(who)
	im.each("users", pairs, func(c clause.Clause) error { return accounts.SetTerms(&a.Terms, c) })
	a.Default = a.Default || isDefault
}

// readListed reads a row of `sacctmgr show qos`, `assoc`, `account` or `user`.
func (im *importer) readListed(r record) error {
	name, _ := r.get("Name")
	user, _ := r.get("User")
	account, _ := r.get("Account")
	parent, _ := r.get("ParentName")
	usual, _ := r.get("Def Acct")
	partition, _ := r.get("Partition")
	if on, _ := r.get("Cluster"); on != "" && im.Name != slurmDefaults().Name && !strings.EqualFold(on, im.Name) {
		im.harmless.add("the associations of other clusters", on)
		return nil
	}
	var settings []clause.Clause
	for _, pair := range r.pairs {
		switch {
		case strings.HasSuffix(pair.Value, "+"):
			return fmt.Errorf("sacctmgr has cut %q short: save its output with -P", pair.Value)
		case pair.Value != "" && pair.Value != "None" && !isAny(pair.Name, "Name", "User", "Account", "ParentName", "Def Acct", "Partition", "Cluster", "ID"):
			settings = append(settings, settingOf(pair))
		}
	}
	switch {
	case name != "":
		im.setQOS(name, settings)
	case user == "" && account != "":
		im.setAccount(account, parent, settings)
	case user != "" && cmp.Or(account, usual) != "":
		im.setUser(holder{user, cmp.Or(account, usual), partition}, account == "" || account == usual, settings)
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
	case "MinPrioThres":
		return pairOf("MinPrioThresh", cell.Value)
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
	partitions := []string{""}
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
		case c.Is("Part|itions"):
			partitions = c.Items()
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
				for _, partition := range partitions {
					im.setUser(holder{name, account, partition}, slices.Contains(usual, account), settings)
				}
			}
		default:
			im.harmless.add("lines for sacctmgr", entity)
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
		qos, accounts = append(qos, namedQOS(a.Terms)...), append(accounts, a.Parent)
	}
	for _, a := range im.Associations {
		qos = append(qos, namedQOS(a.Terms)...)
	}
	if len(im.Associations) > 0 && len(im.QOS) > 0 {
		// Slurm grants only normal, where a cluster.toml that is silent grants all.
		grantNormal(im.account(cluster.RootAccount, ""))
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
	im.AnyQOS, im.AnyAccount = !im.enforced.qos || !knowsQOS, !im.enforced.accounts || !knowsAccounts
	im.IgnoresLimits = !im.enforced.limits && sched.HasLimits(im.Cluster)
	switch {
	case im.enforced.accounts && !knowsAccounts && im.configured:
		im.omit("accounts", "none were given (any is accepted: add the output of `sacctmgr -P show user $USER withassoc`)")
	case im.IgnoresLimits:
		im.omit("accounts", "their limits have no effect (as AccountingStorageEnforce lacks `limits`)")
	}
	if (im.enforced.qos || im.enforced.limits) && !knowsQOS && im.configured {
		im.omit("QOS", "none were given (any is accepted, without limits: add the output of `sacctmgr -P show qos`)")
	}
	return nil
}

func namedQOS(t cluster.Terms) []string {
	return slices.Concat(t.QOS, t.AddedQOS, t.RemovedQOS, []string{t.DefaultQOS})
}

// grantNormal gives the root account a list of its own, if it has none.
func grantNormal(root *cluster.Account) {
	if root.QOS == nil {
		root.QOS = append(cluster.Without([]string{cluster.NormalQOS}, slices.Concat(root.AddedQOS, root.RemovedQOS)), root.AddedQOS...)
		root.AddedQOS, root.RemovedQOS = nil, nil
	}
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
					im.Associations = append(im.Associations, cluster.NewAssociation(cluster.AnyUser, account.Name))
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
