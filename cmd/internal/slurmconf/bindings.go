package slurmconf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

type binding struct {
	// read fails for a value that has no counterpart.
	read func(string) error
	// write is nil for a key that is only read.
	write func() string
}

var errNoCounterpart = errors.New("no counterpart")

func isAny(value string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, value) })
}

// isUnset reports whether a value is one of Slurm's ways to say nothing, or no limit.
func isUnset(value string) bool {
	return isAny(value, "", "(null)", "N/A", "NONE", "UNLIMITED", "INFINITE", "ALL")
}

// bind makes a binding whose field is zero for a value that is unset.
func bind[T any](field *T, parse func(string) (T, bool), format func(T) string) binding {
	return binding{func(value string) error {
		if isUnset(value) {
			*field = *new(T)
			return nil
		}
		parsed, ok := parse(value)
		if !ok {
			return errNoCounterpart
		}
		*field = parsed
		return nil
	}, func() string { return format(*field) }}
}

// scaled is a whole number of units. A word after the number, as in "30 sec", is passed over.
func scaled[T ~int | ~int64 | ~uint32](field *T, each T) binding {
	return bind(field, func(value string) (T, bool) {
		digits, _, _ := strings.Cut(value, " ")
		n, err := strconv.ParseUint(digits, 10, 31)
		return T(n) * each, err == nil
	}, func(n T) string { return strconv.FormatInt(int64((n+each-1)/each), 10) })
}

func number[T ~int | ~int64 | ~uint32](field *T) binding { return scaled(field, 1) }

func memory(field *job.Megabytes) binding {
	return binding{bind(field, unit.ParseMegabytes, nil).read, number(field).write}
}

func foldedName(field *string) binding {
	return bind(field, func(name string) (string, bool) { return strings.ToLower(name), true }, strings.Clone)
}

// wordIf is the word, or nothing.
func wordIf(wanted bool, word string) string {
	if wanted {
		return word
	}
	return ""
}

func list(field *[]string, fold func(string) string) binding {
	return bind(field, func(value string) ([]string, bool) { return strings.Split(fold(value), ","), true },
		func(items []string) string { return strings.Join(items, ",") })
}

func duration(field *job.Span) binding { return bind(field, unit.ParseSpan, unit.Span) }

func timeLimit(field *job.Minutes, unset job.Minutes) binding {
	b := bind(field, unit.ParseMinutes, unit.Limit)
	return binding{func(value string) error {
		err := b.read(value)
		if !field.Finite() {
			*field = unset
		}
		return err
	}, b.write}
}

// choice maps words to meanings. A meaning is written as its first word.
func choice[T comparable](field *T, words []string, meanings ...T) binding {
	return bind(field, func(value string) (none T, ok bool) {
		if i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, value) }); i >= 0 {
			return meanings[i], true
		}
		return none, false
	}, func(meaning T) string { return words[max(0, slices.Index(meanings, meaning))] })
}

func yesNo(field *bool) binding { return choice(field, []string{"NO", "YES"}, false, true) }

// preemptMode passes over GANG, which Slurm needs beside the cluster's SUSPEND.
func preemptMode(field *cluster.PreemptMode) binding {
	b := choice(field, []string{"OFF", "SUSPEND", "REQUEUE", "CANCEL"}, "", cluster.PreemptSuspend, cluster.PreemptRequeue, cluster.PreemptCancel)
	return binding{func(value string) error {
		return b.read(strings.Trim(strings.ReplaceAll(strings.ToUpper(value), "GANG", ""), ","))
	}, b.write}
}

func licenses(field *[]job.License) binding {
	return bind(field, func(value string) (all []job.License, ok bool) {
		for item := range strings.SplitSeq(value, ",") {
			name, count, counted := strings.Cut(item, ":")
			n, err := strconv.Atoi(count)
			if !counted {
				n = 1
			} else if err != nil {
				return nil, false
			}
			all = append(all, job.License{Name: name, Count: n})
		}
		return all, true
	}, func(all []job.License) string {
		items := make([]string, len(all))
		for i, license := range all {
			items[i] = fmt.Sprintf("%s:%d", license.Name, license.Count)
		}
		return strings.Join(items, ",")
	})
}

// resources passes over the sockets that scontrol adds, as in "gpu:2(S:0,1)".
func resources(field *[]cluster.GRES) binding {
	return bind(field, func(value string) (all []cluster.GRES, ok bool) {
		for {
			before, rest, found := strings.Cut(value, "(")
			_, after, _ := strings.Cut(rest, ")")
			value = before + after
			if !found {
				break
			}
		}
		for item := range strings.SplitSeq(value, ",") {
			gres, err := cluster.ParseGRES(item)
			if err != nil {
				return nil, false
			}
			all = append(all, gres)
		}
		return all, true
	}, func(all []cluster.GRES) string {
		items := make([]string, len(all))
		for i, gres := range all {
			items[i] = gres.String()
		}
		return strings.Join(items, ",")
	})
}

func readOnly(b binding) binding { return binding{read: b.read} }

func succeeding[T any](parse func(string) (T, error)) func(string) (T, bool) {
	return func(value string) (T, bool) {
		parsed, err := parse(value)
		return parsed, err == nil
	}
}

// nested reads a list of further settings, as in "DefCpuPerGPU=2,DefMemPerGPU=700".
func nested(table []parameter) binding {
	return binding{read: func(value string) (err error) {
		for item := range strings.SplitSeq(value, ",") {
			name, value, _ := strings.Cut(item, "=")
			if p := findParameter(table, name); p != nil {
				err = errors.Join(err, p.read(value))
			} else if !isUnset(item) {
				err = errNoCounterpart
			}
		}
		return err
	}}
}

func oversubscription(p *cluster.Partition) binding {
	return binding{func(value string) (err error) {
		if isAny(value, "EXCLUSIVE") {
			p.Exclusive, p.Oversubscribe = true, cluster.Oversubscription{}
			return nil
		}
		p.Exclusive = false
		p.Oversubscribe, err = cluster.ParseOversubscription(value)
		return err
	}, func() string { return cmp.Or(wordIf(p.Exclusive, "EXCLUSIVE"), p.Oversubscribe.String()) }}
}

func exclusion(p *cluster.Partition) binding {
	return binding{read: func(value string) error {
		p.Exclusive, p.ExclusiveUser = p.Exclusive || isAny(value, "NODE"), p.ExclusiveUser || isAny(value, "USER")
		if !isAny(value, "NO", "NODE", "USER") {
			return errNoCounterpart
		}
		return nil
	}}
}
