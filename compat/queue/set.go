package queue

import (
	"strings"
)

// set holds the items of a list, and is nil for a list that matches everything.
type set[T comparable] map[T]struct{}

func setOf[T comparable](items []T) set[T] {
	if len(items) == 0 {
		return nil
	}
	s := make(set[T], len(items))
	for _, item := range items {
		s[item] = struct{}{}
	}
	return s
}

func (s set[T]) admits(item T) bool {
	_, ok := s[item]
	return ok || s == nil
}

// foldedSet is a set of names whose case does not matter.
type foldedSet set[string]

func foldedSetOf(names []string) foldedSet {
	folded := make([]string, len(names))
	for i, name := range names {
		folded[i] = strings.ToLower(name)
	}
	return foldedSet(setOf(folded))
}

func (s foldedSet) admits(name string) bool {
	return s == nil || set[string](s).admits(strings.ToLower(name))
}
