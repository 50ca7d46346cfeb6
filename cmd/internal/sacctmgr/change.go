package sacctmgr

import (
	"errors"
	"fmt"
	"strings"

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
func (m *manager) describe(a cluster.Association, width int) string {
	text := fmt.Sprintf("C = %-10s A = %-*s", m.cluster.Name, width, a.Account)
	if a.User != "" {
		text += fmt.Sprintf(" U = %-9s", a.User)
	}
	if a.Partition != "" {
		text += " P = " + a.Partition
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
		if m.call.Printf("%s", c.summary.String()); !m.confirm("Would you like to commit changes?") {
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

// confirm asks a question, to which anything but y is no.
func (m *manager) confirm(question string) bool {
	m.call.Printf("%s (You have 30 seconds to decide)\n(N/y): ", question)
	m.call.Out.Flush()
	answer, _ := m.input.ReadString('\n') // what came before the end of the input still counts
	if m.call.Printf("\n"); answer == "" {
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

func refused(err error) error {
	if errors.Is(err, job.ErrAccessDenied) || errors.Is(err, job.ErrInvalidUser) {
		return trouble(fmt.Errorf("Your user doesn't have privilege to perform this action\n Error with request: %w", job.ErrAccessDenied))
	}
	return fmt.Errorf(" Error with request: %w", err)
}

// stranded lists the associations that the change would leave without their default QOS.
// As in Slurm, those of the accounts below a changed one are not looked at.
func (m *manager) stranded(c *change) (lines []string, err error) {
	after, err := m.preview(c)
	if err != nil {
		return nil, err
	}
	lacks := func(in *cluster.Cluster, a association) bool {
		terms := a.inherited(in)
		return terms.DefaultQOS != "" && !in.AllowsQOS(terms, terms.DefaultQOS)
	}
	already := map[identity]bool{}
	for _, a := range tree(m.cluster, nil) {
		already[identify(a.Association)] = lacks(m.cluster, a)
	}
	touched := map[string]bool{}
	for _, a := range c.Accounts {
		touched[a.Name] = true
	}
	for _, a := range c.Associations {
		touched[a.Account] = true
	}
	for _, a := range tree(after, nil) {
		if touched[a.Account] && lacks(after, a) && !already[identify(a.Association)] {
			lines = append(lines, m.describeDefault(a.Association, a.inherited(after).DefaultQOS))
		}
	}
	return lines, nil
}

const strandedAdvice = "This request would make it so some associations would not have access to their default qos."

func (m *manager) describeDefault(a cluster.Association, qos string) string {
	return fmt.Sprintf("  DefQOS = %-10s %s", qos, m.describe(a, wide))
}
