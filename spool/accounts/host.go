package accounts

import "cmp"

// Host answers what the cluster cannot.
type Host interface {
	IsUser(name string) bool
	// Groups returns nil for a user whom the host does not know.
	Groups(user string) []string
	// Charges lists the accounts that the jobs of some users have named, or of all.
	Charges(users []string) ([]Charge, error)
}

// Charge says that a user's job has named an account.
type Charge struct{ User, Account string }

// Facts are a Host's answers. The command finds them out, because that can be slow
// and the queue must not wait.
type Facts struct {
	IsUser map[string]bool
	Groups map[string][]string
	// Charges counts only if HasCharges is set.
	Charges    []Charge
	HasCharges bool
}

// Questions are the Facts that a request lacks.
type Questions struct {
	IsUser, Groups []string
	// ChargesOf counts only if Charges is set.
	ChargesOf []string
	Charges   bool
}

// Answer adds to f what the host says to some questions.
func (f *Facts) Answer(questions *Questions, host Host) (err error) {
	if f.IsUser == nil {
		f.IsUser, f.Groups = map[string]bool{}, map[string][]string{}
	}
	for _, name := range questions.IsUser {
		f.IsUser[name] = host.IsUser(name)
	}
	for _, name := range questions.Groups {
		if _, known := f.Groups[name]; !known {
			f.Groups[name] = host.Groups(name)
		}
	}
	if questions.Charges {
		f.Charges, err = host.Charges(questions.ChargesOf)
		f.HasCharges = true
	}
	return err
}

// recordedHost answers from facts, and notes the questions that they leave open.
type recordedHost struct {
	facts *Facts
	open  *Questions
}

func (h *recordedHost) questions() *Questions {
	h.open = cmp.Or(h.open, &Questions{})
	return h.open
}

func (h *recordedHost) IsUser(name string) bool {
	exists, known := h.facts.IsUser[name]
	if !known {
		open := h.questions()
		open.IsUser = append(open.IsUser, name)
	}
	return exists
}

func (h *recordedHost) Groups(user string) []string {
	groups, known := h.facts.Groups[user]
	if !known {
		open := h.questions()
		open.Groups = append(open.Groups, user)
	}
	return groups
}

func (h *recordedHost) Charges(users []string) ([]Charge, error) {
	if !h.facts.HasCharges {
		open := h.questions()
		open.Charges, open.ChargesOf = true, users
	}
	return h.facts.Charges, nil
}
