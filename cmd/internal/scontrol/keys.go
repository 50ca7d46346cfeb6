package scontrol

import (
	"cmp"
	"errors"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// key is a setting that can be applied to a T.
type key[T any] struct {
	keyword
	set func(*T, setting) error
}

func keyNames[T any](table func() []key[T]) func() []string {
	return func() []string {
		var names []string
		for _, k := range table() {
			names = append(names, k.name+"=")
		}
		return names
	}
}

// unknownKey is an error that each kind of thing words anew.
type unknownKey struct{ setting }

func (e unknownKey) Error() string {
	if e.bare {
		return "Invalid input: " + e.text
	}
	return "Update of this parameter is not supported: " + e.text
}

// needNoValue are the keys that may stand alone.
var needNoValue = [...]string{"Nice", "ResetAccrueTime", "Skip"}

// apply makes each setting in turn, and stops at the first that cannot be read. A
// refusal is left until all have been read, since Slurm's come from its controller.
func apply[T any](table []key[T], settings []setting, into *T) (refusal error) {
	for _, v := range settings {
		k, ok := find(table, v.key)
		if !ok || v.bare && !slices.Contains(needNoValue[:], k.name) {
			return unknownKey{v}
		}
		err := k.set(into, v)
		if err != nil && !isRefusal(err) {
			return err
		}
		refusal = cmp.Or(refusal, err)
	}
	return refusal
}

// passedOver is a mistake that Slurm reports, and then goes on as if it were not there.
type passedOver struct{ error }

// isRefusal tells the errors that leave the other settings standing.
func isRefusal(err error) bool {
	_, refused := errors.AsType[job.Code](err)
	_, passed := errors.AsType[passedOver](err)
	return refused || passed
}

// aborted words an unknown key as the updates of jobs and nodes do.
func aborted(err error) error {
	if _, unknown := errors.AsType[unknownKey](err); unknown {
		return complaint("%v\nRequest aborted", err)
	}
	return err
}

func userName() string {
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return strconv.Itoa(os.Getuid())
}

// keyword is a name, and the fewest of its letters that stand for it.
type keyword struct {
	name     string
	shortest int
}

func (k keyword) matches(word string) bool {
	return len(word) >= k.shortest && len(word) <= len(k.name) && strings.EqualFold(word, k.name[:len(word)])
}

// find returns the first row of a table that word stands for.
func find[Row interface{ matches(string) bool }](table []Row, word string) (row Row, ok bool) {
	for _, row := range table {
		if row.matches(word) {
			return row, true
		}
	}
	return row, false
}
