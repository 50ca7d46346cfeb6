package sacctmgr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sloop/cmd/internal/clause"
	"sloop/spool/cluster"
)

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
	revised := map[string]cluster.Account{}
	var modified []string
	for _, found := range m.accountsInTree(q) {
		if staysPut := given.Parent != "" && given.Parent == found.Parent && len(terms) == 1; terms == nil || staysPut || !m.isHere(q) {
			continue
		}
		if obstacle := m.obstacleToMove(found.Name, given.Parent); obstacle != "" {
			m.call.Printf(" %s\n  %s\n", accountTermsHeading, obstacle) // Slurm does not count this as a failure
			return nil
		}
		account := *found
		if err := m.setAccount(&account, nil, terms); err != nil {
			return err
		}
		revised[account.Name], modified = account, append(modified, m.heirs(found, terms, account.Parent != found.Parent)...)
	}
	if err := m.annotate(&c, q, revised, notes); err != nil {
		return err
	}
	if terms == nil {
		return m.conclude(&c, "", nil)
	}
	return m.conclude(&c, accountTermsHeading, modified)
}

// annotate puts in c the query's accounts that have been revised or get new notes.
func (m *manager) annotate(c *change, q *query, revised map[string]cluster.Account, notes []clause.Clause) error {
	var names []string
	for _, found := range m.accounts(q) {
		account, isRevised := revised[found.Name]
		if !isRevised {
			account = *found
		}
		if err := noteSettings(&account).apply(notes...); err != nil {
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
	var given cluster.Terms
	lines, err := m.echoer().termSettings(&given, nil).echo(clauses)
	if err := cmp.Or(err, checkClusterTerms(&given)); err != nil {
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
	return m.conclude(&c, clusterTermsHeading, m.heirs(&root, clauses, false))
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
