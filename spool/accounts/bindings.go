package accounts

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/clause"
	"sloop/compat/job"
	"sloop/compat/report"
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
	return cmp.Or(b.show(), noLimitText), true
}

// noLimit is the value that removes a limit, and noLimitText how that is shown back.
const noLimit, noLimitText = "-1", "NONE"

// Reader reads values that name parts of a cluster.
type Reader struct {
	cluster *cluster.Cluster
	// keepsRemoved leaves a resource whose limit is removed in its list, to be shown back.
	keepsRemoved bool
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
		return nil, badNumber{AsError(fmt.Errorf("Invalid value for %s (%s)", name, strings.ToLower(text)))}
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
	return optional(field, func(c clause.Clause) (*int, error) { return count(name, c.Value) }, CountText)
}

// number is a count of units, which noLimit sets to 0.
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
		t.SharesFromParent = strings.EqualFold(c.Value, "parent") || c.Value == strconv.Itoa(math.MaxInt32)
		if t.SharesFromParent {
			c.Value = noLimit
		}
		return own.set(c)
	}, show: func() string {
		if t.SharesFromParent {
			return SharesText(t)
		}
		return own.show()
	}}
}

func factor(name string, field **float64) binding {
	return optional(field, func(c clause.Clause) (*float64, error) {
		f, err := strconv.ParseFloat(c.Value, 64)
		switch {
		case err != nil || !(f <= 1e6):
			return nil, badNumber{AsError(fmt.Errorf("%s value (%s) is not a valid number", name, c.Value))}
		case f < 0:
			return nil, nil
		}
		return &f, nil
	}, func(f *float64) string { return FractionText(f, 4) })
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
	}, MinutesText)
}

func groupWall(field **job.Minutes) binding { return wall("GrpWall", field) }

func maxWall(field *job.Minutes) binding {
	return binding{set: func(c clause.Clause) error {
		var given *job.Minutes
		if err := wall("MaxWall", &given).set(c); err != nil || given == nil {
			*field = 0
			return err
		}
		*field = *given
		if *field == 0 {
			*field = cluster.NoWall
		}
		return nil
	}, show: func() string { return MinutesText(cluster.Limits{MaxWall: *field}.Wall()) }}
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
	}, SpanText)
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
				return Lacking("the modes gang and within")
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
func (r Reader) tres(field *cluster.TRES) binding {
	return binding{set: func(c clause.Clause) error {
		merged := cluster.TRES{}.Plus(*field, 1)
		for _, item := range c.Items() {
			if err := r.mergeAmount(merged, clause.Parse(item)); err != nil {
				return AsError(err)
			}
		}
		r.put(field, merged)
		return nil
	}, show: func() string { return TresText(*field) }}
}

// mergeAmount reads one item of a list of resources, which may add to the amount or take from it.
func (r Reader) mergeAmount(into cluster.TRES, item clause.Clause) error {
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
func (r Reader) amount(name, resource string, field *cluster.TRES) binding {
	return binding{set: func(c clause.Clause) error {
		n, err := count(name, c.Value)
		merged := cluster.TRES{}.Plus(*field, 1)
		merged[resource] = int64(*cmp.Or(n, new(-1)))
		r.put(field, merged)
		return err
	}, show: func() string { return TresText(*field) }}
}

// budget is b, which binds GroupTRESMinutes, with the CPUs that the terms keep apart.
func budget(t *cluster.Terms, b binding) binding {
	return binding{set: func(c clause.Clause) error {
		t.GroupTRESMinutes, t.GroupCPUMinutes = t.Budget(), nil
		return b.set(c)
	}, show: func() string { return TresText(t.Budget()) }}
}

func (r Reader) put(field *cluster.TRES, amounts cluster.TRES) {
	maps.DeleteFunc(amounts, func(_ string, amount int64) bool { return amount < 0 && !r.keepsRemoved })
	*field = amounts
	if len(amounts) == 0 {
		*field = nil
	}
}

func (r Reader) knowsTRES(name string) bool {
	if gres, ok := strings.CutPrefix(name, "gres/"); ok {
		gres, _, _ = strings.Cut(gres, ":")
		return r.cluster.Open || r.cluster.HasGRES(gres)
	}
	_, err := cluster.ParseTRES(name + "=1")
	return err == nil
}

type flag struct {
	name string
	// on is nil for a flag that only Slurm has.
	on *bool
}

// flagsOf is in the order in which Slurm lists them.
func flagsOf(f *cluster.QOSFlags) []flag {
	return []flag{
		{"DenyOnLimit", &f.DenyOnLimit}, {"EnforceUsageThreshold", &f.EnforceUsageThreshold},
		{"PartitionMinNodes", &f.PartitionMinNodes}, {"PartitionMaxNodes", &f.PartitionMaxNodes}, {"PartitionTimeLimit", &f.PartitionTimeLimit},
		{"RequiresReservation", &f.RequiresReservation}, {"OverPartQOS", &f.OverPartQOS}, {"NoReserve", &f.NoReserve}, {"NoDecay", &f.NoDecay},
		{"Relative", nil}, {"UsageFactorSafe", &f.UsageFactorSafe},
	}
}

func flagNames(flags []flag, wanted func(flag) bool) string {
	var names []string
	for _, f := range flags {
		if wanted(f) {
			names = append(names, f.name)
		}
	}
	return strings.Join(names, ",")
}

func FlagsText(f *cluster.QOSFlags) string {
	return flagNames(flagsOf(f), func(f flag) bool { return f.on != nil && *f.on })
}

func qosFlags(field *cluster.QOSFlags) binding {
	set := func(c clause.Clause) error {
		if c.Operator == clause.Assign || c.Value == noLimit {
			*field = cluster.QOSFlags{}
		}
		if c.Value == noLimit {
			return nil
		}
		known := flagsOf(field)
		for name := range strings.SplitSeq(strings.ToLower(c.Value), ",") {
			switch i := slices.IndexFunc(known, func(f flag) bool { return strings.HasPrefix(strings.ToLower(f.name), name) }); {
			case i < 0 || name == "":
				return notice(fmt.Sprintf(" Unknown QOS flag used in:\n  '%s'\n Valid QOS flags are\n  '%s'", c.Value, flagNames(known, func(flag) bool { return true })))
			case known[i].on == nil:
				return Lacking("the QOS flag " + known[i].name)
			default:
				*known[i].on = c.Operator != clause.Remove
			}
		}
		return nil
	}
	echo := func() (string, bool) { return FlagsText(field), *field != cluster.QOSFlags{} }
	return binding{set: set, show: func() string { return FlagsText(field) }, echo: echo, isList: true}
}

// qosChange is a clause about a list of QOS: a whole new list, or else what to add and remove.
type qosChange struct {
	replaces              bool
	whole, added, removed []string
}

// readQOSChange takes a sign from the operator, or from before each name.
func (r Reader) readQOSChange(c clause.Clause) (change qosChange, err error) {
	if c.Value == "" && !strings.HasSuffix(c.Text, "=") {
		return change, AsError(errors.New("You gave me an empty qos list"))
	}
	for _, name := range c.Names() {
		list := &change.whole
		switch {
		case c.Operator == clause.Add || name[0] == '+':
			list = &change.added
		case c.Operator == clause.Remove || name[0] == '-':
			list = &change.removed
		}
		name = strings.TrimLeft(name, "+-")
		if err := r.checkQOS(name); err != nil {
			return change, err
		}
		*list = append(*list, name)
	}
	change.replaces = change.added == nil && change.removed == nil && c.Operator == clause.Assign
	if change.whole != nil && !change.replaces {
		return change, AsError(errors.New("You can't set qos equal to something and then add or subtract from it in the same line"))
	}
	return change, nil
}

func (r Reader) checkQOS(name string) error {
	if r.cluster.FindQOS(name) != nil {
		return nil
	}
	var names []string
	for _, qos := range r.cluster.QOS {
		names = append(names, qos.Name)
	}
	return AsError(fmt.Errorf("You gave a bad qos '%s'. Valid QOS's are %s", name, strings.Join(names, ",")))
}

// edited returns a list with some names and without others, or nil if it is left empty.
func edited(list, added, removed []string) []string {
	list = append(cluster.Without(list, slices.Concat(added, removed)), added...)
	if len(list) == 0 {
		return nil
	}
	return list
}

func (c qosChange) String() string { return SortedList(Signed(c.whole, c.added, c.removed)) }

// Signed lists a whole list's names as they are, and the others each after its sign.
func Signed(whole, added, removed []string) []string {
	names := slices.Clone(whole)
	for _, name := range added {
		names = append(names, "+"+name)
	}
	for _, name := range removed {
		names = append(names, "-"+name)
	}
	return names
}

// qosList binds a list of QOS, to which apply makes each change.
func (r Reader) qosList(apply func(qosChange), show func() string) binding {
	var given qosChange
	return binding{
		set: func(c clause.Clause) (err error) {
			given, err = r.readQOSChange(c)
			if err == nil {
				apply(given)
			}
			return err
		},
		show:   show,
		echo:   func() (string, bool) { return given.String(), true },
		isList: true,
	}
}

func (r Reader) preempted(field *[]string) binding {
	return r.qosList(func(c qosChange) {
		if c.replaces {
			*field = c.whole
		} else {
			*field = edited(*field, c.added, c.removed)
		}
	}, func() string { return SortedList(*field) })
}

// grantedQOS changes an association's own list or, where it has none or is left with
// none, its differences from the inherited one.
func (r Reader) grantedQOS(t *cluster.Terms) binding {
	return r.qosList(func(c qosChange) {
		if c.replaces {
			t.QOS, t.AddedQOS, t.RemovedQOS = c.whole, nil, nil
			return
		}
		if t.QOS != nil {
			t.QOS = edited(t.QOS, c.added, c.removed)
		}
		if t.QOS == nil {
			t.AddedQOS = edited(t.AddedQOS, c.added, c.removed)
			t.RemovedQOS = edited(t.RemovedQOS, c.removed, c.added)
		}
	}, func() string { return SortedList(Signed(t.QOS, t.AddedQOS, t.RemovedQOS)) })
}

func (r Reader) defaultQOS(field *string) binding {
	return binding{
		set: func(c clause.Clause) error {
			*field = strings.ToLower(c.Value)
			if c.Value == noLimit {
				*field = ""
			}
			if *field != "" && r.cluster.FindQOS(*field) == nil {
				return fmt.Errorf("You gave a bad default qos '%s'.  Use 'list qos' to get complete list.", c.Value)
			}
			return nil
		},
		show: func() string { return *field },
		echo: func() (string, bool) { return cmp.Or(*field, report.Null), true },
	}
}
