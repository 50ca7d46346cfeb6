package accounts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/clause"
	"sloop/spool/cluster"
)

func (d *decision) modifications() []Entity {
	return []Entity{
		{AccountWord, d.modification((*Query).OfAccounts, d.modifyAccounts)},
		{ClusterWord, d.modification((*Query).OfClusters, d.modifyCluster)},
		{QOSWord, d.modification((*Query).OfQOS, d.modifyQOS)},
		{UserWord, d.modification((*Query).OfUsers, d.modifyUsers)},
		{Word: "Fed|erations J|obs R|esources"},
	}
}

const errNothingToSet mistake = " You didn't give me anything to set"

func (d *decision) modification(of func(*Query) Subject, modify func(*Query, []clause.Clause) error) func([]string) error {
	return func(words []string) error {
		q := &Query{Reader: d.Reader()}
		clauses, err := q.Read(of(q), words)
		switch {
		case err != nil:
			return err
		case len(clauses) == 0:
			return errNothingToSet
		}
		return modify(q, clauses)
	}
}

const nothingModified = "  Nothing modified"

// errConditions is for conditions on one kind of entry, and settings of another.
const errConditions mistake = " There was a problem with your 'where' options."

func (d *decision) modifyQOS(q *Query, clauses []clause.Clause) (err error) {
	if done, err := d.resetUsage(q, &clauses, d.payingQOS); done {
		return err
	}
	clauses, err = d.qosClauses(clauses)
	if err != nil || clauses == nil {
		return cmp.Or[error](err, errNothingToSet)
	}
	var c change
	var names []string
	for _, qos := range d.Qualities(q) {
		if err := d.Reader().QOSSettings(&qos).apply(clauses...); err != nil {
			return err
		}
		c.QOS, names = append(c.QOS, qos), append(names, qos.Name)
	}
	if names == nil {
		return notice(nothingModified)
	}
	after, err := d.preview(&c)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(names, func(name string) bool { return preemptsItself(after, name) && !preemptsItself(d.Cluster, name) }) {
		return AsError(errors.New("QOS Preemption loop detected\n Error with request: QOS Preemption loop detected"))
	}
	c.list("Modified qos...", names)
	return d.commit(&c)
}

// preemptsItself reports whether a QOS is among those that give way to it, at any remove.
func preemptsItself(c *cluster.Cluster, name string) bool {
	reached := slices.Clone(c.FindQOS(name).Preempts)
	for i := 0; i < len(reached); i++ {
		reached = append(reached, cluster.Without(c.FindQOS(reached[i]).Preempts, reached)...)
	}
	return slices.Contains(reached, name)
}

const (
	accountsHeading     = "Modified accounts..."
	accountTermsHeading = "Modified account associations..."
	clusterTermsHeading = "Modified cluster defaults for associations..."
	usersHeading        = "Modified users..."
	userTermsHeading    = "Modified user associations..."
)

// outcome lists under a heading what was modified, or says that nothing was.
func (c *change) outcome(heading string, modified []string) {
	c.list(heading, modified)
	if modified == nil {
		c.sayf(" %s\n%s\n", heading, nothingModified)
	}
}

// conclude commits a modification, whose summary ends with heading and the modified
// associations unless heading is empty.
func (d *decision) conclude(c *change, heading string, modified []string) error {
	withoutDefaultQOS, err := d.withoutDefaultQOS(c)
	if err != nil {
		return err
	}
	if withoutDefaultQOS != nil {
		if heading != clusterTermsHeading {
			d.printf("%s %s\n", c.summary.String(), heading)
		}
		return AsError(fmt.Errorf(`
 These associations don't have access to their default qos.
 Please give them access before they the default can be set to this.
%s

 Error with request: %s`, strings.Join(withoutDefaultQOS, "\n"), defaultQOSAdvice))
	}
	if heading != "" {
		c.outcome(heading, modified)
	}
	if len(c.Accounts)+len(c.Associations)+len(c.Users)+len(c.WCKeys) == 0 {
		return notice(strings.TrimSuffix(c.summary.String(), "\n"))
	}
	return d.commit(c)
}

func (d *decision) modifyAccounts(q *Query, clauses []clause.Clause) error {
	if done, err := d.resetUsage(q, &clauses, d.payingAccounts); done {
		return err
	}
	if takeNames(&clauses, "N|ames") != nil {
		return errors.New(" Can't modify the name of an account")
	}
	notes, terms := splitNotes(clauses)
	var given cluster.Account
	if err := d.setAccount(&given, notes, terms); err != nil {
		return err
	}
	if terms != nil && q.Accounts == nil && (q.Descriptions != nil || q.Organizations != nil) {
		return errConditions
	}
	var c change
	revised := map[string]cluster.Account{}
	var modified []string
	for _, found := range d.accountsInTree(q) {
		if staysPut := given.Parent != "" && given.Parent == found.Parent && len(terms) == 1; terms == nil || staysPut || !d.IsHere(q) {
			continue
		}
		if obstacle := d.obstacleToMove(found.Name, given.Parent); obstacle != "" {
			d.printf(" %s\n  %s\n", accountTermsHeading, obstacle) // Slurm does not count this as a failure
			return nil
		}
		account := *found
		if err := d.setAccount(&account, nil, terms); err != nil {
			return err
		}
		revised[account.Name], modified = account, append(modified, d.inheritors(found, terms, account.Parent != found.Parent)...)
	}
	if err := d.annotate(&c, q, revised, notes); err != nil {
		return err
	}
	if terms == nil {
		return d.conclude(&c, "", nil)
	}
	return d.conclude(&c, accountTermsHeading, modified)
}

// annotate puts in c the query's accounts that have been revised or get new notes.
func (d *decision) annotate(c *change, q *Query, revised map[string]cluster.Account, notes []clause.Clause) error {
	var names []string
	for _, found := range d.Accounts(q) {
		account, isRevised := revised[found.Name]
		if !isRevised {
			account = *found
		}
		if err := NoteSettings(&account).apply(notes...); err != nil {
			return err
		}
		if isRevised || notes != nil {
			c.Accounts, names = append(c.Accounts, account), append(names, account.Name)
		}
	}
	if notes != nil {
		c.outcome(accountsHeading, names)
	}
	return nil
}

// obstacleToMove says why an account cannot have a new parent, if one is named and it cannot.
func (d *decision) obstacleToMove(account, parent string) string {
	switch {
	case parent == "":
		return ""
	case !d.Cluster.HasAccount(parent):
		return fmt.Sprintf("Parent account %s doesn't exist on cluster %s", parent, d.Cluster.Name)
	case isBelow(d.Cluster, parent, filter{account}):
		return fmt.Sprintf("Requested parent account %[1]s is a child of %s on cluster %s. Please re-parent %[1]s before using it as a parent.", parent, account, d.Cluster.Name)
	}
	return ""
}

// inheritors describes an account's association, and those below it that inherit one of
// the settings. All of them follow an account that has moved.
func (d *decision) inheritors(account *cluster.Account, clauses []clause.Clause, moved bool) []string {
	lines := []string{d.describe(cluster.Association{Account: account.Name}, 0)}
	if account.Parent != "" {
		lines[0] += " of " + account.Parent
	}
	reaching := map[string][]clause.Clause{account.Name: clauses}
	for _, a := range Tree(d.Cluster, nil) {
		from, below := reaching[a.Above]
		inherited := slices.DeleteFunc(slices.Clone(from), func(c clause.Clause) bool { return !inherits(&a.Terms, c) })
		if !below || len(inherited) == 0 && !moved {
			continue
		}
		lines = append(lines, d.describe(a.Association, wide))
		if a.User == "" {
			reaching[a.Account] = inherited
		}
	}
	return lines
}

// inherits reports whether a setting of the account above reaches t. A list of
// resources always does, as t may lack some of them.
func inherits(t *cluster.Terms, c clause.Clause) bool {
	switch {
	case c.Is("MaxJ|obs"):
		return t.MaxJobs == nil
	case c.Is("MaxS|ubmitJobs"):
		return t.MaxSubmitJobs == nil
	case c.Is(MaxAccrueWord):
		return t.MaxJobsAccrue == nil
	case c.Is(MaxWallWord):
		return t.MaxWall == 0
	case c.Is(thresholdWord):
		return t.MinPriorityThreshold == nil
	case c.Is(PriorityWord):
		return t.Priority == nil
	case c.Is("Q|OSLevel"):
		return t.QOS == nil
	case c.Is("DefaultQ|OS"):
		return t.DefaultQOS == ""
	}
	return slices.ContainsFunc([]clause.Keyword{MaxTRESWord, MaxCPUsWord, MaxNodesWord, MaxTRESPerNodeWord, MaxMinutesWord, MaxCPUMinutesWord}, c.Is)
}

func (d *decision) modifyCluster(q *Query, clauses []clause.Clause) error {
	var given cluster.Terms
	lines, err := d.echoer().TermSettings(&given, nil).echo(clauses)
	if err := cmp.Or(err, checkClusterTerms(&given)); err != nil {
		return err
	}
	if !d.IsHere(q) {
		return notice(nothingModified)
	}
	root := *d.Cluster.Account(cluster.RootAccount)
	if err := d.setAccount(&root, nil, clauses); err != nil {
		return err
	}
	c := change{Edits: cluster.Edits{Accounts: []cluster.Account{root}}}
	c.sayf(" Setting\n  Default Limits:\n%s", lines)
	return d.conclude(&c, clusterTermsHeading, d.inheritors(&root, clauses, false))
}

// checkClusterTerms refuses the budgets, which Slurm takes only from `modify account root`.
func checkClusterTerms(t *cluster.Terms) (err error) {
	refuse := func(given bool, name string) {
		if given {
			err = errors.Join(err, errors.New(name+" is not a valid option for the root association of a cluster."))
		}
	}
	refuse(t.GroupTRESMinutes != nil, "GrpTRESMins")
	refuse(t.GroupTRESRunMinutes != nil, "GrpTRESRunMins")
	refuse(t.GroupWall != nil, "GrpWall")
	return err
}

// revision is what `modify user` sets.
type revision struct {
	// personal is set by any setting of the user's own: the default account or the level.
	personal                     bool
	defaultAccount, defaultWCKey string
	level                        *cluster.AdminLevel
	terms                        []clause.Clause
}

func readRevision(clauses []clause.Clause) revision {
	count := len(clauses)
	r := revision{defaultAccount: last(takeNames(&clauses, DefaultAccountWord)), level: takeLevel(&clauses)}
	r.defaultWCKey = last(takeNames(&clauses, DefaultWCKeyWord))
	r.personal, r.terms = len(clauses) < count, clauses
	return r
}

// suits reports whether the query has conditions on what r changes, unless it has none at all.
func (r revision) suits(q *Query) bool {
	onUsers, onAssociations := q.defaultAccounts != nil || q.adminLevels != nil, q.OnAssociations || q.clusters != nil
	return q.Users != nil || !q.narrowed || (!r.personal || onUsers) && (len(r.terms) == 0 || onAssociations)
}

func (d *decision) modifyUsers(q *Query, clauses []clause.Clause) error {
	if done, err := d.resetUsage(q, &clauses, d.payingUsers); done {
		return err
	}
	r := readRevision(clauses)
	if err := d.Reader().TermSettings(&cluster.Terms{}, nil).apply(r.terms...); err != nil {
		return err
	}
	if !r.suits(q) {
		return errConditions
	}
	var c change
	members := d.Members(q.onUsersAlone())
	if r.personal {
		q.Accounts = nil // Slurm takes them for default accounts, and then passes over those
		d.reviseUsers(&c, members, &r)
	}
	var modified []string
	chosen := map[identity]bool{}
	for _, a := range d.Associations(q) {
		if a.User != "" && len(r.terms) > 0 {
			chosen[identify(a.Association)], modified = true, append(modified, d.describe(a.Association, wide))
		}
	}
	for _, u := range members {
		if err := d.reviseAssociations(&c, u, r.defaultAccount, chosen, r.terms); err != nil {
			return err
		}
	}
	if len(r.terms) == 0 {
		return d.conclude(&c, "", nil)
	}
	return d.conclude(&c, userTermsHeading, modified)
}

// reviseUsers sets the users' level. If any of them lacks the new default account, it
// fails and takes that account out of r, whose terms are still set.
func (d *decision) reviseUsers(c *change, users []Member, r *revision) {
	if outsiders := d.outsiders(users, r.defaultAccount); outsiders != nil {
		c.sayf(" %s\n Can't modify because these users aren't associated with new default account '%s'...\n%s",
			usersHeading, r.defaultAccount, strings.Join(outsiders, ""))
		r.defaultAccount, d.reply.Failed = "", true
		return
	}
	if r.defaultWCKey != "" {
		if outsiders := d.preferWCKey(c, users, r.defaultWCKey); outsiders != "" {
			c.sayf(" %s\n Can't modify because these users aren't associated with new default wckey '%s'...\n%s", usersHeading, r.defaultWCKey, outsiders)
			r.defaultAccount, d.reply.Failed = "", true
			return
		}
	}
	var names []string
	for _, u := range users {
		if r.level != nil {
			u.Level = *r.level
			c.Users = append(c.Users, u.User)
		}
		if r.level != nil || r.defaultAccount != "" || r.defaultWCKey != "" {
			names = append(names, u.Name)
		}
	}
	c.outcome(usersHeading, names)
}

// outsiders has a line for each user who lacks the account, if one is named.
func (d *decision) outsiders(users []Member, account string) (lines []string) {
	for _, u := range users {
		if account != "" && !slices.ContainsFunc(u.Associations, func(a Association) bool { return a.Account == account }) {
			lines = append(lines, fmt.Sprintf("  U = %s C = %s\n", u.Name, d.Cluster.Name))
		}
	}
	return lines
}

// reviseAssociations gives a user a new default account, unless usual is empty, and
// new terms in the chosen associations. What the user had through * or a group comes
// under their own name, as * then no longer stands for them.
func (d *decision) reviseAssociations(c *change, u Member, usual string, chosen map[identity]bool, clauses []clause.Clause) error {
	if usual == "" && !slices.ContainsFunc(u.Associations, func(a Association) bool { return chosen[identify(a.Association)] }) {
		return nil
	}
	for _, a := range u.Associations {
		isChosen := chosen[identify(a.Association)]
		if isChosen {
			if err := d.Reader().TermSettings(&a.Terms, nil).apply(clauses...); err != nil {
				return err
			}
		}
		if usual != "" {
			a.Default = a.Account == usual
		}
		if isChosen || usual != "" || a.implied {
			c.Associations = append(c.Associations, a.Association)
		}
	}
	return nil
}
