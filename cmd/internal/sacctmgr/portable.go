package sacctmgr

import (
	"slices"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/spool/cluster"
)

// The functions here read and write settings for a cluster that is being
// imported or exported, where any QOS or resource may be named.

func lenient() reader {
	return reader{cluster: &cluster.Cluster{Open: true, AnyQOS: true, QOS: []cluster.QOS{cluster.NewQOS(cluster.NormalQOS)}}}
}

// SetQOS makes one setting, such as MaxWall=10, or leaves q as it was.
func SetQOS(q *cluster.QOS, c clause.Clause) error {
	return setOrKeep(q, lenient().qosSettings(q), c)
}

// SetAccount makes one setting of a's notes or terms, or leaves a as it was.
func SetAccount(a *cluster.Account, c clause.Clause) error {
	return setOrKeep(a, slices.Concat(noteSettings(a), lenient().termSettings(&a.Terms, nil)), c)
}

// SetTerms makes one setting of a user's association, or leaves t as it was.
func SetTerms(t *cluster.Terms, c clause.Clause) error {
	return setOrKeep(t, lenient().termSettings(t, nil), c)
}

func setOrKeep[T any](target *T, table settings, c clause.Clause) error {
	before := *target
	err := table.apply(c)
	if err != nil {
		*target = before
	}
	return err
}

// QOSSettings returns the words that give a new QOS the settings of q.
func QOSSettings(q cluster.QOS) []string {
	return differences(lenient().qosSettings(&q), lenient().qosSettings(new(cluster.NewQOS(q.Name))))
}

// NoteSettings returns the words that give a new account the notes of a.
func NoteSettings(a cluster.Account) []string {
	return differences(noteSettings(&a), noteSettings(new(cluster.NewAccount(a.Name, a.Parent))))
}

// TermSettings returns the words that give a new account or association these terms.
func TermSettings(t cluster.Terms) []string {
	return differences(lenient().termSettings(&t, nil), lenient().termSettings(&cluster.Terms{Shares: 1}, nil))
}

func differences(table, defaults settings) (words []string) {
	for i, s := range table {
		if value := s.show(); value != defaults[i].show() && (i == 0 || s.label != table[i-1].label) {
			// sacctmgr's lines have no way to escape a quote or a line break.
			value = strings.Join(strings.Fields(strings.NewReplacer(`"`, "", `'`, "").Replace(value)), " ")
			if strings.Contains(value, " ") {
				value = `"` + value + `"`
			}
			words = append(words, s.word.String()+"="+value)
		}
	}
	return words
}
