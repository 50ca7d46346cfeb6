package scontrol

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/lookup"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/compat/unit"
	"sloop/spool/cluster"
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
var reservationFlags = []keyword{
	{flagMaint, 3}, {"FLEX", 1}, {flagOverlap, 1}, {flagIgnoreJobs, 1}, {"HOURLY", 1}, {"DAILY", 1}, {"WEEKDAY", 5},
	{"WEEKEND", 5}, {"WEEKLY", 5}, {flagNamedNodes, untyped}, {flagAllNodes, untyped}, {flagAnyNodes, 1}, {"STATIC", 2},
	{flagPartitionNodes, 2}, {"REPLACE", 1}, {"REPLACE_DOWN", 8}, {"NO_HOLD_JOBS_AFTER_END", 1}, {"MAGNETIC", 3}, {"USER_DELETE", 1},
}

var repeatingFlags = []string{"HOURLY", "DAILY", "WEEKDAY", "WEEKEND", "WEEKLY"}

func reservationKeys() []key[booking] {
	return []key[booking]{
		admissionKey("Accounts", 1, func(b *booking) *[]string { return &b.Accounts }, sched.ErrInvalidAccount,
			func(c *cluster.Cluster, name string) bool { return c.Account(name) != nil }),
		admissionKey("AllowedPartitions", 2, func(b *booking) *[]string { return &b.Partitions }, sched.ErrInvalidPartition,
			func(c *cluster.Cluster, name string) bool { return c.Partition(name) != nil }),
		{keyword{"Comment", 3}, func(b *booking, v setting) error { b.Comment = v.unquoted(); return nil }},
		{keyword{"CoreCnt", 5}, (*booking).setCoreCount},
		{keyword{"CoreCount", 5}, (*booking).setCoreCount},
		{keyword{"Duration", 1}, (*booking).setDuration},
		{keyword{"EndTime", 1}, func(b *booking, v setting) error { return b.readDate(&b.end, v, "end") }},
		{keyword{"Features", 2}, func(b *booking, v setting) error { b.Features = v.value; return nil }},
		{keyword{"Flags", 2}, (*booking).setFlags},
		admissionKey("Groups", 1, func(b *booking) *[]string { return &b.Groups }, errInvalidGroup,
			func(_ *cluster.Cluster, name string) bool { _, ok := lookup.Group(name); return ok }),
		{keyword{"Licenses", 1}, (*booking).setLicenses},
		{keyword{"MaxStartDelay", 2}, (*booking).setMaxStartDelay},
		{keyword{"NodeCnt", 5}, (*booking).setNodeCount},
		{keyword{"NodeCount", 5}, (*booking).setNodeCount},
		{keyword{"Nodes", 5}, (*booking).setNodes},
		{keyword{"PartitionName", 1}, (*booking).setPartition},
		admissionKey("QOS", 1, func(b *booking) *[]string { return &b.QOS }, sched.ErrInvalidQOS,
			func(c *cluster.Cluster, name string) bool { return c.FindQOS(name) != nil }),
		{keyword{"Skip", 2}, func(b *booking, _ setting) error { b.skip = b.old != nil; return nil }},
		{keyword{"StartTime", 1}, func(b *booking, v setting) error { return b.readDate(&b.start, v, "start") }},
		{keyword{"TRES", 1}, (*booking).setTRES},
		{keyword{"TRESPerNode", 5}, (*booking).setTRESPerNode},
		admissionKey("Users", 1, func(b *booking) *[]string { return &b.Users }, job.ErrInvalidUser,
			func(_ *cluster.Cluster, name string) bool { _, ok := lookup.User(name); return ok }),
	}
}

// admissionKey makes the key of a list of those who may use a reservation, which
// gives the refusal if they do not exist.
func admissionKey(name string, shortest int, field func(*booking) *[]string, refusal job.Code, exists func(*cluster.Cluster, string) bool) key[booking] {
	return key[booking]{keyword{name, shortest}, func(b *booking, v setting) error {
		list := *field(b)
		if b.old == nil && list != nil {
			return fmt.Errorf("Parameter %s specified more than once", v.text)
		}
		if sign, _ := cutSign(v.value); sign == 0 && v.sign == 0 {
			list = nil
		}
		*field(b) = list
		for _, item := range v.list() {
			sign, name := cutSign(item)
			var ok bool
			if *field(b), ok = admit(*field(b), name, cmp.Or(sign, v.sign) >= 0); !ok || !exists(b.within, name) {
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
		return edited(list, -1, []string{opposite}), true
	}
	return edited(list, +1, []string{entry}), len(list) == 0 || strings.HasPrefix(list[0], "-") != allowed
}

func checkSingle(v setting, name string) error {
	if strings.Contains(v.value, ",") {
		return fmt.Errorf("Using a comma separated array for %s is no longer valid.", name)
	}
	return nil
}

// setCoreCount takes what is no number for none, as Slurm does.
func (b *booking) setCoreCount(v setting) error {
	b.coreCount, _ = v.count()
	return checkSingle(v, "CoreCnt")
}

func (b *booking) setNodeCount(v setting) (err error) {
	if err = checkSingle(v, "NodeCnt"); err == nil {
		b.nodeCount, _, err = option.ParseNodes(v.value)
	}
	return err
}

func (b *booking) setTRES(v setting) error {
	return readTRES(v, map[string]*int{"cpu": &b.coreCount, "node": &b.nodeCount})
}

func (b *booking) setTRESPerNode(v setting) error {
	return readTRES(v, map[string]*int{"cpu": &b.coresPerNode})
}

func readTRES(v setting, counts map[string]*int) error {
	for _, item := range parseSettings(v.list()) {
		count, ok := item.count()
		into := counts[strings.ToLower(item.key)]
		if !ok || into == nil {
			return option.ErrInvalidTRES
		}
		*into = count
	}
	return nil
}

func (b *booking) readDate(into *job.Time, v setting, which string) (err error) {
	if *into, err = unit.ParseDate(v.value, cli.Now(), unit.Future); *into != 0 {
		return nil
	}
	invalid := b.bad("Invalid %s time %s", which, v.text)
	if err != nil {
		return complaint("%v\nscontrol: error: %v", err, invalid)
	}
	return invalid
}

func (b *booking) setDuration(v setting) error {
	minutes, ok := unit.ParseMinutes(v.value)
	switch {
	case !ok || minutes == 0:
		return b.bad("Invalid duration %s", v.text)
	case minutes == job.Unlimited:
		b.duration = year
	case v.sign != 0:
		b.longer = job.Span(v.sign) * minutes.Span()
	default:
		b.duration = minutes.Span()
	}
	return nil
}

func (b *booking) setMaxStartDelay(v setting) error {
	var ok bool
	if b.MaxStartDelay, ok = unit.ParseSpan(v.value); !ok {
		return b.bad("Invalid duration %s", v.text)
	}
	return nil
}

// mark sets or clears a flag, and keeps the flags in order.
func (b *booking) mark(flag string, set bool) {
	var flags []string
	for _, known := range reservationFlags {
		if known.name == flag && set || known.name != flag && b.Has(known.name) {
			flags = append(flags, known.name)
		}
	}
	b.Flags = flags
}

func (b *booking) setFlags(v setting) error {
	synonyms := strings.NewReplacer("LICENSE_ONLY", flagAnyNodes, "MAINTENANCE", flagMaint, "STATIC_ALLOC", "STATIC")
	for _, item := range v.list() {
		sign, word := cutSign(strings.ToUpper(item))
		flag, ok := find(reservationFlags, synonyms.Replace(word))
		switch {
		case word == "TIME_FLOAT" || strings.HasPrefix(word, "PURGE_COMP") || word == "FORCE_START":
			return b.bad("The flag %s is not supported", word)
		case !ok:
			return b.bad("Error parsing flags %s", v.value)
		}
		b.mark(flag.name, cmp.Or(sign, v.sign) >= 0)
	}
	return nil
}

func (b *booking) setLicenses(v setting) error {
	licenses, err := option.ParseLicenses(v.value)
	lacking := func(wanted job.License) bool {
		return !slices.ContainsFunc(b.within.Licenses, func(l job.License) bool { return l.Name == wanted.Name && l.Count >= wanted.Count })
	}
	if b.Licenses = licenses; err != nil || slices.ContainsFunc(licenses, lacking) {
		return sched.ErrInvalidLicense
	}
	return nil
}

// setNodes leaves the nodes as they are for an empty list, but no longer as named ones.
func (b *booking) setNodes(v setting) (err error) {
	b.namesNodes, b.allNodes = v.value != "", strings.EqualFold(v.value, "ALL")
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

func (b *booking) setPartition(v setting) error {
	if b.Partition = v.value; v.value != "" && b.within.Partition(v.value) == nil {
		return sched.ErrInvalidPartition
	}
	return nil
}
