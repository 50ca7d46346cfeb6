// Package feature owns the language of --constraint: expressions over the
// features of nodes.
//
//	a&b  a,b     both            a|b         either, node by node
//	(a|b)&c      grouping        [a|b]       the same one on all nodes
//	a*2          on two nodes    [a*2&b*1]   several counts
//
// Operators apply from left to right, with no precedence.
package feature

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// ErrSyntax is an expression that cannot be read.
var ErrSyntax = errors.New("feature: malformed expression")

// Expression is a parsed constraint. The zero one allows every node.
type Expression struct {
	// Every is what each node of the job must match.
	Every Formula
	// Choices, if any, are alternatives, one of which all nodes must match.
	Choices []Formula
	// Counts are what some of the nodes must match.
	Counts []Count
}

// Count requires a number of nodes that match a formula.
type Count struct {
	Formula Formula
	Nodes   int
}

// Formula is a test of one node. The empty one is true.
type Formula []term

// term is a name or a group, and how it joins what precedes it.
type term struct {
	or    bool
	name  string
	group Formula
	count int
}

// Matches reports whether a node with these features passes f.
func (f Formula) Matches(features []string) bool {
	result := true
	for i, t := range f {
		has := slices.Contains(features, t.name) || t.group != nil && t.group.Matches(features)
		if t.or && i > 0 {
			result = result || has
		} else {
			result = result && has
		}
	}
	return result
}

// Names lists the features that text mentions.
func Names(text string) []string {
	var names []string
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("&,|()[]", r) }) {
		if name, _, _ := strings.Cut(word, "*"); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Parse reads a constraint.
func Parse(text string) (Expression, error) {
	p := parser{rest: text}
	terms := p.terms(0)
	if p.failed || p.rest != "" {
		return Expression{}, ErrSyntax
	}
	var e Expression
	counted := e.sort(terms, &e.Every)
	if counted > 1 || counted > 0 && slices.ContainsFunc(terms, isOr) {
		return Expression{}, ErrSyntax
	}
	if slices.ContainsFunc(p.bracket, isOr) {
		if slices.ContainsFunc(p.bracket, func(t term) bool { return t.count > 0 }) {
			return Expression{}, ErrSyntax
		}
		for _, t := range p.bracket {
			e.Choices = append(e.Choices, Formula{t})
		}
	} else {
		e.sort(p.bracket, &e.Every)
	}
	return e, nil
}

func isOr(t term) bool { return t.or }

// sort files the terms that have a count under Counts, and returns how many they
// are. The others go to plain.
func (e *Expression) sort(terms Formula, plain *Formula) int {
	before := len(e.Counts)
	for _, t := range terms {
		if t.count > 0 {
			e.Counts = append(e.Counts, Count{Formula{t}, t.count})
		} else {
			*plain = append(*plain, t)
		}
	}
	return len(e.Counts) - before
}

type parser struct {
	rest    string
	bracket Formula
	failed  bool
}

func (p *parser) take(c byte) bool {
	found := p.rest != "" && p.rest[0] == c
	if found {
		p.rest = p.rest[1:]
	}
	return found
}

// terms reads up to the closing character, or to the end if that is 0.
func (p *parser) terms(closing byte) Formula {
	var terms Formula
	for or := false; p.rest != "" && !p.failed; {
		if closing == 0 && p.bracket == nil && p.take('[') {
			p.bracket = p.terms(']')
		} else {
			terms = append(terms, p.term(or, closing))
		}
		or = p.take('|')
		if !or && !p.take('&') && !p.take(',') {
			break
		}
	}
	if closing != 0 && (terms == nil || !p.take(closing)) {
		p.failed = true
	}
	return terms
}

func (p *parser) term(or bool, closing byte) term {
	t := term{or: or}
	if closing != ')' && p.take('(') {
		t.group = p.terms(')')
	} else {
		t.name = p.word()
		p.failed = p.failed || t.name == ""
	}
	if p.take('*') {
		count, err := strconv.ParseUint(p.word(), 10, 24)
		t.count = int(count)
		p.failed = p.failed || err != nil || count == 0 || closing == ')' || closing == 0 && t.group != nil
	}
	return t
}

func (p *parser) word() string {
	end := strings.IndexAny(p.rest, "&,|()[]*")
	if end < 0 {
		end = len(p.rest)
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return word
}
