package sacctmgr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// change is a set of edits, and the account of them that the user is shown.
type change struct {
	cluster.Edits
	summary strings.Builder
}

func (c *change) sayf(format string, args ...any) { fmt.Fprintf(&c.summary, format, args...) }

// list adds a heading and names to the summary, unless there are no names.
func (c *change) list(heading string, names []string) {
	if len(names) > 0 {
		c.sayf(" %s\n  %s\n", heading, strings.Join(names, "\n  "))
	}
}

// describe names an association as Slurm does, with the account padded to a width.
func (m *manager) describe(a association, width int) string {
	text := fmt.Sprintf("C = %-10s A = %-*s", m.cluster.Name, width, a.Account)
	if a.User != "" {
		text += fmt.Sprintf(" U = %-9s", a.User)
	}
	return text
}

const (
	wide   = 20
	narrow = 10
)

// preview returns the cluster as it would be after the change.
func (m *manager) preview(c *change) (*cluster.Cluster, error) {
	overlay, err := cluster.Overlay{}.With(m.cluster, &c.Edits)
	if err != nil {
		return nil, trouble(err)
	}
	return overlay.Apply(m.cluster), nil
}

// commit shows the change and makes it, after asking unless that was waived.
func (m *manager) commit(c *change) error {
	if _, err := m.preview(c); err != nil {
		return err
	}
	if !m.immediate {
		m.call.Printf("%sWould you like to commit changes? (You have 30 seconds to decide)\n(N/y): ", c.summary.String())
		m.call.Out.Flush()
		answer, _ := m.input.ReadString('\n')
		if m.call.Printf("\n"); !strings.HasPrefix(strings.ToLower(answer), "y") {
			m.call.Printf(" Changes Discarded\n")
			return nil
		}
		c.summary.Reset()
	}
	if _, err := wire.Edit.Do(m.client, &c.Edits); err != nil {
		return refused(err)
	}
	m.call.Printf("%s", c.summary.String())
	return nil
}

func refused(err error) error {
	if errors.Is(err, job.ErrAccessDenied) || errors.Is(err, job.ErrInvalidUser) {
		return trouble(fmt.Errorf("Your user doesn't have privilege to perform this action\n Error with request: %w", job.ErrAccessDenied))
	}
	return fmt.Errorf(" Error with request: %w", err)
}

const rawUsageWord clause.Keyword = "RawU|sage"

// resetUsage carries out RawUsage=0 for the query's users, or else its accounts
// and all below them. It is done if there is an error or nothing else to set.
func (m *manager) resetUsage(q *query, clauses *[]clause.Clause, ofUsers bool) (done bool, err error) {
	values := takeFolded(clauses, rawUsageWord)
	if values == nil {
		return false, nil
	}
	if last(values) != "0" {
		return true, errors.New(" Raw usage can only be set to 0 (zero)")
	}
	reach := *q
	reach.withSubAccounts = !ofUsers
	charged, err := m.charged(q.users)
	if err != nil {
		return true, trouble(err)
	}
	var holders []wire.Holder
	for _, a := range m.associations(&reach, charged...) {
		if (a.User != "") == ofUsers {
			holders = append(holders, wire.Holder{Account: a.Account, User: a.User})
		}
	}
	if holders == nil {
		return true, notice(nothingModified)
	}
	if _, err := wire.ForgetUsage.Do(m.client, &holders); err != nil {
		return true, refused(err)
	}
	if q.clusters == nil {
		m.call.Printf("No cluster specified, resetting on local cluster %s\n", m.cluster.Name)
	}
	return len(*clauses) == 0, nil
}

// take removes from clauses those that match, and returns their values.
func take(clauses *[]clause.Clause, matches func(clause.Clause) bool) (names []string) {
	*clauses = slices.DeleteFunc(*clauses, func(c clause.Clause) bool {
		if matches(c) {
			names = append(names, c.Items()...)
		}
		return matches(c)
	})
	return names
}

// takeFolded is take for one keyword, whose values Slurm keeps in lower case.
func takeFolded(clauses *[]clause.Clause, word clause.Keyword) []string {
	return folded(take(clauses, func(c clause.Clause) bool { return c.Is(word) }))
}

func folded(names []string) []string {
	var lower []string
	for _, name := range names {
		if name = strings.ToLower(name); !slices.Contains(lower, name) {
			lower = append(lower, name)
		}
	}
	return lower
}

func last(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1]
}
