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
	clusterTermsHeading = "Modified cluster defaults for associations..."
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
		if heading != clusterTermsHeading {
			m.call.Printf("%s %s\n", c.summary.String(), heading)
		}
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
