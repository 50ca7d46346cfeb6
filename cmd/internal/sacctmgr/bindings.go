package sacctmgr

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

// binding ties a setting to its field.
type binding struct {
	set func(clause.Clause) error
	// show is the field as a value that would set it, or empty where it is not set.
	show func() string
	// echo, if not nil, stands in for show after set. Its result false leaves the line out.
	echo func() (string, bool)
	// isList allows += and -=.
	isList bool
}

// echoed is the value as Slurm shows it back.
func (b binding) echoed() (text string, shown bool) {
	if b.echo != nil {
		return b.echo()
	}
	return cmp.Or(b.show(), lifted), true
}

// lift is the value that removes a limit, and lifted how that is shown back.
const lift, lifted = "-1", "NONE"

// reader reads values that name parts of a cluster.
type reader struct {
	cluster *cluster.Cluster
	// keepsLifted leaves a lifted resource in its list, to be shown back.
	keepsLifted bool
}

// badNumber is the error of a setting that a QOS passes over, to go on with the rest.
type badNumber struct{ error }

func note(field *string) binding {
	return binding{
		set:  func(c clause.Clause) error { *field = strings.ToLower(c.Value); return nil },
		show: func() string { return *field },
		echo: func() (string, bool) { return *field, true },
	}
}

// count reads a whole number. A negative one is none, and an empty one 0.
func count(name, text string) (*int, error) {
	n, err := strconv.ParseInt(cmp.Or(text, "0"), 10, 32)
	switch {
	case err != nil:
		return nil, badNumber{trouble(fmt.Errorf("Invalid value for %s (%s)", name, strings.ToLower(text)))}
	case n < 0:
		return nil, nil
	}
	return new(int(n)), nil
}

// optional binds a field that is nil where it is not set.
func optional[T any](field **T, parse func(clause.Clause) (*T, error), format func(*T) string) binding {
	return binding{
		set:  func(c clause.Clause) (err error) { *field, err = parse(c); return err },
		show: func() string { return format(*field) },
	}
}

// required is b for a field that takes a usual value where b's is nil.
func required[T any](field *T, usual T, bind func(**T) binding) binding {
	given := field
	b := bind(&given)
	return binding{
		set: func(c clause.Clause) error {
			err := b.set(c)
			*field = *cmp.Or(given, &usual)
			return err
		},
		show: b.show,
	}
}

func limit(name string, field **int) binding {
	return optional(field, func(c clause.Clause) (*int, error) { return count(name, c.Value) }, countText)
}

// number is a count of units, which lift sets to 0.
func number[T uint32 | job.Span](name string, field *T, each T) binding {
	units := int(*field / each)
	b := required(&units, 0, func(n **int) binding { return limit(name, n) })
	return binding{set: func(c clause.Clause) error {
		err := b.set(c)
		*field = T(units) * each
		return err
	}, show: b.show}
}

func shares(t *cluster.Terms) binding {
	own := required(&t.Shares, 1, func(n **int) binding { return limit("FairShare", n) })
	return binding{set: func(c clause.Clause) error {
		// Slurm's dump writes "parent" as the greatest number.
		if t.SharesFromParent = strings.EqualFold(c.Value, "parent") || c.Value == strconv.Itoa(math.MaxInt32); t.SharesFromParent {
			c.Value = lift
		}
		return own.set(c)
	}, show: func() string {
		if t.SharesFromParent {
			return sharesText(t)
		}
		return own.show()
	}}
}

func factor(name string, field **float64) binding {
	return optional(field, func(c clause.Clause) (*float64, error) {
		f, err := strconv.ParseFloat(c.Value, 64)
		switch {
		case err != nil || !(f <= 1e6):
			return nil, badNumber{trouble(fmt.Errorf("%s value (%s) is not a valid number", name, c.Value))}
		case f < 0:
			return nil, nil
		}
		return &f, nil
	}, func(f *float64) string { return fractionText(f, 4) })
}

func usageFactor(field *float64) binding {
	return required(field, 1, func(f **float64) binding { return factor("UsageFactor", f) })
}

// limitFactor takes 0 for none.
func limitFactor(field **float64) binding {
	b := factor("LimitFactor", field)
	set := b.set
	b.set = func(c clause.Clause) error {
		err := set(c)
		if *field != nil && **field == 0 {
			*field = nil
		}
		return err
	}
	return b
}

func wall(name string, field **job.Minutes) binding {
	return optional(field, func(c clause.Clause) (*job.Minutes, error) {
		minutes, ok := unit.ParseMinutes(c.Value)
		switch {
		case !ok || c.Value == "":
			return nil, fmt.Errorf(" Bad %s time format: %s", name, c.Text)
		case minutes == job.Unlimited:
			return nil, nil
		}
		return &minutes, nil
	}, minutesText)
}

func groupWall(field **job.Minutes) binding { return wall("GrpWall", field) }

func maxWall(field *job.Minutes) binding {
	return binding{set: func(c clause.Clause) error {
		var given *job.Minutes
		if err := wall("MaxWall", &given).set(c); err != nil || given == nil {
			*field = 0
			return err
		}
		if *field = *given; *field == 0 {
			*field = cluster.NoWall
		}
		return nil
	}, show: func() string { return minutesText(cluster.Limits{MaxWall: *field}.Wall()) }}
}

func exemptTime(field **job.Span) binding {
	return optional(field, func(c clause.Clause) (*job.Span, error) {
		if minutes, ok := unit.ParseMinutes(c.Value); ok && minutes == job.Unlimited {
			return nil, nil
		}
		if span, ok := unit.ParseSpan(c.Value); ok && c.Value != "" {
			return &span, nil
		}
		return nil, errors.New(" Bad PreemptExemptTime format: " + c.Text)
	}, spanText)
}

func mode(field *cluster.PreemptMode) binding {
	return binding{
		set: func(c clause.Clause) error {
			switch chosen := cluster.PreemptMode(strings.ToLower(c.Value)); {
			case chosen == "cluster" || chosen == "off":
				*field = ""
			case chosen == cluster.PreemptSuspend || chosen == cluster.PreemptRequeue || chosen == cluster.PreemptCancel:
				*field = chosen
			case slices.Contains(c.Names(), "gang") || slices.Contains(c.Names(), "within"):
				return lacking("the modes gang and within")
			default:
				return errors.New(" Bad Preempt Mode given: " + c.Text)
			}
			return nil
		},
		show: func() string { return strings.ToUpper(cmp.Or(string(*field), "off")) },
		echo: func() (string, bool) { return strings.ToUpper(string(*field)), *field != "" },
	}
}

// tres changes the amounts that the clause names, and keeps the others.
func (r reader) tres(field *cluster.TRES) binding {
	return binding{set: func(c clause.Clause) error {
		merged := cluster.TRES{}.Plus(*field, 1)
		for _, item := range c.Items() {
			if err := r.mergeAmount(merged, clause.Parse(item)); err != nil {
				return trouble(err)
			}
		}
		r.put(field, merged)
		return nil
	}, show: func() string { return tresText(*field) }}
}

// mergeAmount reads one item of a list of resources, which may add to the amount or take from it.
func (r reader) mergeAmount(into cluster.TRES, item clause.Clause) error {
	if item.Operator == clause.Bare {
		return errors.New("slurmdb_format_tres_str: no TRES id found for " + item.Name)
	}
	if !r.knowsTRES(item.Name) {
		return errors.New("slurmdb_format_tres_str: no TRES known by type " + item.Name)
	}
	given, err := cluster.ParseTRES(item.Name + "=" + item.Value)
	for name, amount := range given {
		switch item.Operator {
		case clause.Add:
			into[name] += amount
		case clause.Remove:
			into[name] = max(0, into[name]-amount)
		default:
			into[name] = amount
		}
	}
	return err
}

// amount is one resource of a list, under a name of its own.
func (r reader) amount(name, resource string, field *cluster.TRES) binding {
	return binding{set: func(c clause.Clause) error {
		n, err := count(name, c.Value)
		merged := cluster.TRES{}.Plus(*field, 1)
		merged[resource] = int64(*cmp.Or(n, new(-1)))
		r.put(field, merged)
		return err
	}, show: func() string { return tresText(*field) }}
}

// budget is b, which binds GroupTRESMinutes, with the CPUs that the terms keep apart.
func budget(t *cluster.Terms, b binding) binding {
	return binding{set: func(c clause.Clause) error {
		t.GroupTRESMinutes, t.GroupCPUMinutes = t.Budget(), nil
		return b.set(c)
	}, show: func() string { return tresText(t.Budget()) }}
}

func (r reader) put(field *cluster.TRES, amounts cluster.TRES) {
	maps.DeleteFunc(amounts, func(_ string, amount int64) bool { return amount < 0 && !r.keepsLifted })
	if *field = amounts; len(amounts) == 0 {
		*field = nil
	}
}

func (r reader) knowsTRES(name string) bool {
	if gres, ok := strings.CutPrefix(name, "gres/"); ok {
		gres, _, _ = strings.Cut(gres, ":")
		return r.cluster.Open || r.cluster.HasGRES(gres)
	}
	_, err := cluster.ParseTRES(name + "=1")
	return err == nil
}
