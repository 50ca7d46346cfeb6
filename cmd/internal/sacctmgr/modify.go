package sacctmgr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/cmd/internal/cli"
	"sloop/spool/cluster"
)

func (m *manager) modifications() []entity {
	return []entity{
		{accountWord, m.modification((*query).ofAccounts, m.modifyAccounts)},
		{clusterWord, m.modification((*query).ofClusters, m.modifyCluster)},
		{qosWord, m.modification((*query).ofQOS, m.modifyQOS)},
		{userWord, m.modification((*query).ofUsers, m.modifyUsers)},
		{word: "Fed|erations J|obs R|esources"},
	}
}

const errNothingToSet cli.Verbatim = " You didn't give me anything to set"

func (m *manager) modification(of func(*query) subject, modify func(*query, []clause.Clause) error) func([]string) error {
	return func(words []string) error {
		q := &query{reader: m.reader()}
		clauses, err := q.read(of(q), words)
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
const errConditions cli.Verbatim = " There was a problem with your 'where' options."

func (m *manager) modifyQOS(q *query, clauses []clause.Clause) (err error) {
	if done, err := m.resetUsage(q, &clauses, m.payingQOS); done {
		return err
	}
	if clauses, err = m.qosClauses(clauses); err != nil || clauses == nil {
		return cmp.Or[error](err, errNothingToSet)
	}
	var c change
	var names []string
	for _, qos := range m.qualities(q) {
		if err := m.reader().qosSettings(&qos).apply(clauses...); err != nil {
			return err
		}
		c.QOS, names = append(c.QOS, qos), append(names, qos.Name)
	}
	if names == nil {
		return notice(nothingModified)
	}
	after, err := m.preview(&c)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(names, func(name string) bool { return preemptsItself(after, name) && !preemptsItself(m.cluster, name) }) {
		return trouble(errors.New("QOS Preemption loop detected\n Error with request: QOS Preemption loop detected"))
	}
	c.list("Modified qos...", names)
	return m.commit(&c)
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
	usersHeading        = "Modified users..."
	userTermsHeading    = "Modified user associations..."
)

// outcome lists under a heading what was modified, or says that nothing was.
func (c *change) outcome(heading string, modified []string) {
	if c.list(heading, modified); modified == nil {
		c.sayf(" %s\n%s\n", heading, nothingModified)
	}
}

// conclude commits a modification, whose summary ends with heading and the modified
// associations unless heading is empty.
func (m *manager) conclude(c *change, heading string, modified []string) error {
	stranded, err := m.stranded(c)
	if err != nil {
		return err
	}
	if stranded != nil {
		m.call.Printf("%s %s\n", c.summary.String(), heading)
		return trouble(fmt.Errorf(`
 These associations don't have access to their default qos.
 Please give them access before they the default can be set to this.
%s

 Error with request: %s`, strings.Join(stranded, "\n"), strandedAdvice))
	}
	if heading != "" {
		c.outcome(heading, modified)
	}
	if len(c.Accounts)+len(c.Associations)+len(c.Users) == 0 {
		return notice(strings.TrimSuffix(c.summary.String(), "\n"))
	}
	return m.commit(c)
}

func (m *manager) modifyAccounts(q *query, clauses []clause.Clause) error {
	if done, err := m.resetUsage(q, &clauses, m.payingAccounts); done {
		return err
	}
	if takeNames(&clauses, "N|ames") != nil {
		return errors.New(" Can't modify the name of an account")
	}
	notes, terms := splitNotes(clauses)
	var given cluster.Account
	if err := m.setAccount(&given, notes, terms); err != nil {
		return err
	}
	if terms != nil && q.accounts == nil && (q.descriptions != nil || q.organizations != nil) {
		return errConditions
	}
	var c change
	var names, modified []string
	for _, found := range m.accountsInTree(q) {
		account, own := *found, terms
		if !m.isHere(q) || given.Parent != "" && given.Parent == found.Parent && len(terms) == 1 {
			own = nil
		}
		if obstacle := m.obstacleToMove(found.Name, given.Parent); obstacle != "" && own != nil {
			m.call.Printf(" %s\n  %s\n", accountTermsHeading, obstacle) // Slurm does not count this as a failure
			return nil
		}
		if err := m.setAccount(&account, notes, own); err != nil {
			return err
		}
		if notes != nil || own != nil {
			c.Accounts, names = append(c.Accounts, account), append(names, account.Name)
		}
		if own != nil {
			modified = append(modified, m.heirs(found, own, account.Parent != found.Parent)...)
		}
	}
	for _, account := range m.cluster.Detached {
		if notes != nil && q.allowsAccount(&account) {
			if err := m.setAccount(&account, notes, nil); err != nil {
				return err
			}
			c.Accounts, names = append(c.Accounts, account), append(names, account.Name)
		}
	}
	if slices.Sort(names); notes != nil {
		c.outcome(accountsHeading, names)
	}
	if terms == nil {
		return m.conclude(&c, "", nil)
	}
	return m.conclude(&c, accountTermsHeading, modified)
}

// obstacleToMove says why an account cannot have a new parent, if one is named and it cannot.
func (m *manager) obstacleToMove(account, parent string) string {
	switch {
	case parent == "":
		return ""
	case !m.cluster.HasAccount(parent):
		return fmt.Sprintf("Parent account %s doesn't exist on cluster %s", parent, m.cluster.Name)
	case isBelow(m.cluster, parent, filter{account}):
		return fmt.Sprintf("Requested parent account %[1]s is a child of %s on cluster %s. Please re-parent %[1]s before using it as a parent.", parent, account, m.cluster.Name)
	}
	return ""
}

// heirs describes an account's association, and those below it that inherit one of
// the settings. All of them follow an account that has moved.
func (m *manager) heirs(account *cluster.Account, clauses []clause.Clause, moved bool) []string {
	lines := []string{m.describe(cluster.Association{Account: account.Name}, 0)}
	if account.Parent != "" {
		lines[0] += " of " + account.Parent
	}
	reaching := map[string][]clause.Clause{account.Name: clauses}
	for _, a := range tree(m.cluster, nil) {
		from, below := reaching[a.above]
		inherited := slices.DeleteFunc(slices.Clone(from), func(c clause.Clause) bool { return !inherits(&a.Terms, c) })
		if !below || len(inherited) == 0 && !moved {
			continue
		}
		if lines = append(lines, m.describe(a.Association, wide)); a.User == "" {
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
	case c.Is(maxAccrueWord):
		return t.MaxJobsAccrue == nil
	case c.Is(maxWallWord):
		return t.MaxWall == 0
	case c.Is(thresholdWord):
		return t.MinPriorityThreshold == nil
	case c.Is(priorityWord):
		return t.Priority == nil
	case c.Is("Q|OSLevel"):
		return t.QOS == nil
	case c.Is("DefaultQ|OS"):
		return t.DefaultQOS == ""
	}
	return slices.ContainsFunc([]clause.Keyword{maxTRESWord, maxCPUsWord, maxNodesWord, maxTRESPerNodeWord, maxMinutesWord, maxCPUMinutesWord}, c.Is)
}

func (m *manager) modifyCluster(q *query, clauses []clause.Clause) error {
	lines, err := m.echoer().termSettings(&cluster.Terms{}, nil).echo(clauses)
	if err != nil {
		return err
	}
	if !m.isHere(q) {
		return notice(nothingModified)
	}
	root := *m.cluster.Account(cluster.RootAccount)
	if err := m.setAccount(&root, nil, clauses); err != nil {
		return err
	}
	c := change{Edits: cluster.Edits{Accounts: []cluster.Account{root}}}
	c.sayf(" Setting\n  Default Limits:\n%s", lines)
	return m.conclude(&c, "Modified cluster defaults for associations...", m.heirs(&root, clauses, false))
}

func (m *manager) modifyUsers(q *query, clauses []clause.Clause) error {
	if done, err := m.resetUsage(q, &clauses, m.payingUsers); done {
		return err
	}
	count := len(clauses)
	usual, level := last(takeNames(&clauses, defaultAccountWord)), takeLevel(&clauses)
	personal := len(clauses) < count
	if err := m.reader().termSettings(&cluster.Terms{}, nil).apply(clauses...); err != nil {
		return err
	}
	if byUser := q.defaultAccounts != nil || q.adminLevels != nil; q.users == nil && q.narrowed && (personal && !byUser || len(clauses) > 0 && !q.onAssociations && q.clusters == nil) {
		return errConditions
	}
	if personal {
		q.accounts = nil // Slurm takes them for default accounts, and then passes over those
	}
	var c change
	var names, modified []string
	chosen := map[identity]bool{}
	for _, a := range m.associations(q) {
		if a.User != "" && len(clauses) > 0 {
			chosen[identify(a.Association)], modified = true, append(modified, m.describe(a.Association, wide))
		}
	}
	members := m.members(&query{users: q.users, defaultAccounts: q.defaultAccounts, adminLevels: q.adminLevels})
	if outsiders := m.outsiders(members, usual); outsiders != nil {
		c.sayf(" %s\n Can't modify because these users aren't associated with new default account '%s'...\n%s", usersHeading, usual, strings.Join(outsiders, ""))
		usual, level, personal, m.status = "", nil, false, 1
	}
	for _, u := range members {
		if level != nil {
			u.Level = *level
			c.Users = append(c.Users, u.User)
		}
		if level != nil || usual != "" {
			names = append(names, u.Name)
		}
		if err := m.reviseAssociations(&c, u, usual, chosen, clauses); err != nil {
			return err
		}
	}
	if personal {
		c.outcome(usersHeading, names)
	}
	if len(clauses) == 0 {
		return m.conclude(&c, "", nil)
	}
	return m.conclude(&c, userTermsHeading, modified)
}

// outsiders has a line for each user who lacks the account, if one is named.
func (m *manager) outsiders(users []member, account string) (lines []string) {
	for _, u := range users {
		if account != "" && !slices.ContainsFunc(u.associations, func(a association) bool { return a.Account == account }) {
			lines = append(lines, fmt.Sprintf("  U = %s C = %s\n", u.Name, m.cluster.Name))
		}
	}
	return lines
}

// reviseAssociations gives a user a new default account, unless usual is empty, and
// new terms in the chosen associations. What the user had through * or a group comes
// under their own name, as * then no longer stands for them.
func (m *manager) reviseAssociations(c *change, u member, usual string, chosen map[identity]bool, clauses []clause.Clause) error {
	if usual == "" && !slices.ContainsFunc(u.associations, func(a association) bool { return chosen[identify(a.Association)] }) {
		return nil
	}
	for _, a := range u.associations {
		isChosen := chosen[identify(a.Association)]
		if isChosen {
			if err := m.reader().termSettings(&a.Terms, nil).apply(clauses...); err != nil {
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
