package admin

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/compat/setting"
	"sloop/compat/unit"
	"sloop/spool/sched"
)

const errInvalidGroup job.Code = "Invalid group id"

// The flags that change how a reservation is made.
const (
	flagMaint          = "MAINT"
	flagOverlap        = "OVERLAP"
	flagIgnoreJobs     = "IGNORE_JOBS"
	flagNamedNodes     = "SPEC_NODES"
	flagAllNodes       = "ALL_NODES"
	flagAnyNodes       = "ANY_NODES"
	flagPartitionNodes = "PART_NODES"
)

// untyped is the shortest form of a flag that only Slurm itself sets.
const untyped = math.MaxInt

// reservationFlags is in the order in which Slurm lists them.
func reservationFlags() []setting.Keyword {
	return []setting.Keyword{
		setting.Word(flagMaint, 3), setting.Word("FLEX", 1), setting.Word(flagOverlap, 1), setting.Word(flagIgnoreJobs, 1), setting.Word("HOURLY", 1), setting.Word("DAILY", 1), setting.Word("WEEKDAY", 5),
		setting.Word("WEEKEND", 5), setting.Word("WEEKLY", 5), setting.Word(flagNamedNodes, untyped), setting.Word(flagAllNodes, untyped), setting.Word(flagAnyNodes, 1), setting.Word("STATIC", 2),
		setting.Word(flagPartitionNodes, 2), setting.Word("REPLACE", 1), setting.Word("REPLACE_DOWN", 8), setting.Word("NO_HOLD_JOBS_AFTER_END", 1), setting.Word("MAGNETIC", 3), setting.Word("USER_DELETE", 1),
	}
}

var repeatingFlags = []string{"HOURLY", "DAILY", "WEEKDAY", "WEEKEND", "WEEKLY"}

func reservationKeys() []setting.Key[booking] {
	return []setting.Key[booking]{
		admissionKey("Accounts", 1, func(b *booking) *[]string { return &b.Accounts }, sched.ErrInvalidAccount,
			func(b *booking, name string) bool { return b.within.Account(name) != nil }),
		admissionKey("AllowedPartitions", 2, func(b *booking) *[]string { return &b.Partitions }, sched.ErrInvalidPartition,
			func(b *booking, name string) bool { return b.within.Partition(name) != nil }),
		{Keyword: setting.Word("Comment", 3), Set: func(b *booking, v setting.Setting) error { b.Comment = v.Unquoted(); return nil }},
		{Keyword: setting.Word("CoreCnt", 5), Set: (*booking).setCoreCount},
		{Keyword: setting.Word("CoreCount", 5), Set: (*booking).setCoreCount},
		{Keyword: setting.Word("Duration", 1), Set: (*booking).setDuration},
		{Keyword: setting.Word("EndTime", 1), Set: func(b *booking, v setting.Setting) error { return b.readDate(&b.end, v, "end") }},
		{Keyword: setting.Word("Features", 2), Set: func(b *booking, v setting.Setting) error { b.Features = v.Value; return nil }},
		{Keyword: setting.Word("Flags", 2), Set: (*booking).setFlags},
		admissionKey("Groups", 1, func(b *booking) *[]string { return &b.Groups }, errInvalidGroup,
			func(b *booking, name string) bool { return slices.Contains(b.request.Groups, name) }),
		{Keyword: setting.Word("Licenses", 1), Set: (*booking).setLicenses},
		{Keyword: setting.Word("MaxStartDelay", 2), Set: (*booking).setMaxStartDelay},
		{Keyword: setting.Word("NodeCnt", 5), Set: (*booking).setNodeCount},
		{Keyword: setting.Word("NodeCount", 5), Set: (*booking).setNodeCount},
		{Keyword: setting.Word("Nodes", 5), Set: (*booking).setNodes},
		{Keyword: setting.Word("PartitionName", 1), Set: (*booking).setPartition},
		admissionKey("QOS", 1, func(b *booking) *[]string { return &b.QOS }, sched.ErrInvalidQOS,
			func(b *booking, name string) bool { return b.within.FindQOS(name) != nil }),
		{Keyword: setting.Word("Skip", 2), Set: func(b *booking, _ setting.Setting) error { b.skip = b.old != nil; return nil }},
		{Keyword: setting.Word("StartTime", 1), Set: func(b *booking, v setting.Setting) error { return b.readDate(&b.start, v, "start") }},
		{Keyword: setting.Word("TRES", 1), Set: (*booking).setTRES},
		{Keyword: setting.Word("TRESPerNode", 5), Set: (*booking).setTRESPerNode},
		admissionKey("Users", 1, func(b *booking) *[]string { return &b.Users }, job.ErrInvalidUser,
			func(b *booking, name string) bool { return slices.Contains(b.request.Users, name) }),
	}
}

// admissionKey makes the key of a list of those who may use a reservation, which
// gives the refusal if they do not exist.
func admissionKey(name string, shortest int, field func(*booking) *[]string, refusal job.Code, exists func(*booking, string) bool) setting.Key[booking] {
	return setting.Key[booking]{Keyword: setting.Word(name, shortest), Set: func(b *booking, v setting.Setting) error {
		list := *field(b)
		if b.old == nil && list != nil {
			return fmt.Errorf("Parameter %s specified more than once", v.Text)
		}
		if sign, _ := setting.CutSign(v.Value); sign == 0 && v.Sign == 0 {
			list = nil
		}
		*field(b) = list
		for _, item := range v.List() {
			sign, name := setting.CutSign(item)
			var ok bool
			*field(b), ok = admit(*field(b), name, cmp.Or(sign, v.Sign) >= 0)
			if !ok || !exists(b, name) {
				return refusal
			}
		}
		return nil
	}}
}

// admit lets one name in or keeps it out. The list holds either those allowed or,
// each after a minus, those denied, and cannot hold both.
func admit(list []string, name string, allowed bool) (_ []string, ok bool) {
	entry, opposite := name, "-"+name
	if !allowed {
		entry, opposite = opposite, entry
	}
	if slices.Contains(list, opposite) {
		return setting.Edited(list, -1, []string{opposite}), true
	}
	return setting.Edited(list, +1, []string{entry}), len(list) == 0 || strings.HasPrefix(list[0], "-") != allowed
}

func checkSingle(v setting.Setting, name string) error {
	if strings.Contains(v.Value, ",") {
		return fmt.Errorf("Using a comma separated array for %s is no longer valid.", name)
	}
	return nil
}

// setCoreCount takes what is no number for none, as Slurm does.
func (b *booking) setCoreCount(v setting.Setting) error {
	b.coreCount, _ = v.Count()
	return checkSingle(v, "CoreCnt")
}

func (b *booking) setNodeCount(v setting.Setting) (err error) {
	err = checkSingle(v, "NodeCnt")
	if err == nil {
		b.nodeCount, _, err = option.ParseNodes(v.Value)
	}
	return err
}

func (b *booking) setTRES(v setting.Setting) error {
	return readTRES(v, map[string]*int{"cpu": &b.coreCount, "node": &b.nodeCount})
}

func (b *booking) setTRESPerNode(v setting.Setting) error {
	return readTRES(v, map[string]*int{"cpu": &b.coresPerNode})
}

func readTRES(v setting.Setting, counts map[string]*int) error {
	for _, item := range setting.Parse(v.List()) {
		count, ok := item.Count()
		into := counts[strings.ToLower(item.Key)]
		if !ok || into == nil {
			return option.ErrInvalidTRES
		}
		*into = count
	}
	return nil
}

func (b *booking) readDate(into *job.Time, v setting.Setting, which string) error {
	date := b.request.Dates[v.Value]
	*into = date.Time
	if date.Time != 0 {
		return nil
	}
	invalid := b.bad("Invalid %s time %s", which, v.Text)
	if date.Mistake != "" {
		return setting.Complainf("%s\nscontrol: error: %v", date.Mistake, invalid)
	}
	return invalid
}

func (b *booking) setDuration(v setting.Setting) error {
	minutes, ok := unit.ParseMinutes(v.Value)
	switch {
	case !ok || minutes == 0:
		return b.bad("Invalid duration %s", v.Text)
	case minutes == job.Unlimited:
		b.duration = Year
	case v.Sign != 0:
		b.longer = job.Span(v.Sign) * minutes.Span()
	default:
		b.duration = minutes.Span()
	}
	return nil
}

func (b *booking) setMaxStartDelay(v setting.Setting) error {
	var ok bool
	b.MaxStartDelay, ok = unit.ParseSpan(v.Value)
	if !ok {
		return b.bad("Invalid duration %s", v.Text)
	}
	return nil
}

// mark sets or clears a flag, and keeps the flags in order.
func (b *booking) mark(flag string, set bool) {
	var flags []string
	for _, known := range reservationFlags() {
		if known.Name == flag && set || known.Name != flag && b.Has(known.Name) {
			flags = append(flags, known.Name)
		}
	}
	b.Flags = flags
}

func (b *booking) setFlags(v setting.Setting) error {
	synonyms := strings.NewReplacer("LICENSE_ONLY", flagAnyNodes, "MAINTENANCE", flagMaint, "STATIC_ALLOC", "STATIC")
	for _, item := range v.List() {
		sign, word := setting.CutSign(strings.ToUpper(item))
		flag, ok := setting.Find(reservationFlags(), synonyms.Replace(word))
		switch {
		case word == "TIME_FLOAT" || strings.HasPrefix(word, "PURGE_COMP") || word == "FORCE_START":
			return b.bad("The flag %s is not supported", word)
		case !ok:
			return b.bad("Error parsing flags %s", v.Value)
		}
		b.mark(flag.Name, cmp.Or(sign, v.Sign) >= 0)
	}
	return nil
}

func (b *booking) setLicenses(v setting.Setting) error {
	licenses, err := option.ParseLicenses(v.Value)
	lacking := func(wanted job.License) bool {
		return !slices.ContainsFunc(b.within.Licenses, func(l job.License) bool { return l.Name == wanted.Name && l.Count >= wanted.Count })
	}
	b.Licenses = licenses
	if err != nil || slices.ContainsFunc(licenses, lacking) {
		return sched.ErrInvalidLicense
	}
	return nil
}

// setNodes leaves the nodes as they are for an empty list, but no longer as named ones.
func (b *booking) setNodes(v setting.Setting) (err error) {
	b.namesNodes, b.allNodes = v.Value != "", strings.EqualFold(v.Value, "ALL")
	b.mark(flagNamedNodes, b.namesNodes)
	b.mark(flagAllNodes, b.allNodes)
	if b.old != nil {
		b.mark(flagPartitionNodes, false)
	}
	if b.namesNodes {
		b.Nodes, err = editedNodes(b.within, b.Nodes, v)
	}
	return err
}

func (b *booking) setPartition(v setting.Setting) error {
	b.Partition = v.Value
	if v.Value != "" && b.within.Partition(v.Value) == nil {
		return sched.ErrInvalidPartition
	}
	return nil
}
