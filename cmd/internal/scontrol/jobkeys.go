package scontrol

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/lookup"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/compat/unit"
)

type (
	// patch is short for the sake of the tables.
	patch  = jobChange
	jobKey = key[jobChange]
)

var (
	timeLimitWord    = keyword{"TimeLimit", 5}
	adminCommentWord = keyword{"AdminComment", 6}
)

// valueKey makes the key of one field of a patch, which read converts.
func valueKey[V any](name string, shortest int, read func(setting) (V, bool), field func(*patch) **V) jobKey {
	return jobKey{keyword{name, shortest}, func(p *patch, v setting) error {
		value, ok := read(v)
		if !ok {
			return v.invalid(name)
		}
		*field(p) = &value
		return nil
	}}
}

func textKey(name string, shortest int, field func(*patch) **string) jobKey {
	return valueKey(name, shortest, func(v setting) (string, bool) { return v.value, true }, field)
}

func countKey(name string, shortest int, field func(*patch) **int) jobKey {
	return valueKey(name, shortest, setting.count, field)
}

func sizeKey(name string, shortest int, field func(*patch) **job.Megabytes) jobKey {
	return valueKey(name, shortest, func(v setting) (job.Megabytes, bool) { n, ok := v.count(); return job.Megabytes(n), ok }, field)
}

func dateKey(name string, shortest int, field func(*patch) **job.Time) jobKey {
	return jobKey{keyword{name, shortest}, func(p *patch, v setting) error {
		moment, err := unit.ParseDate(v.value, cli.Now(), unit.Future)
		if err == nil && moment != 0 {
			*field(p) = &moment
		}
		return err
	}}
}

// refusedKey is a key for a feature that the cluster lacks.
func refusedKey(name string, shortest int, code job.Code) jobKey {
	return jobKey{keyword{name, shortest}, func(p *patch, _ setting) error { p.refusal = code; return nil }}
}

// idleKey is one that Slurm takes and ignores on a cluster such as this: it has no
// specialized cores, no security categories and no switches to wait for.
func idleKey(name string, shortest int) jobKey {
	return jobKey{keyword{name, shortest}, func(p *patch, _ setting) error { p.idle = true; return nil }}
}

const errUnspecified job.Code = "Unspecified error"

func jobKeys() []jobKey { return slices.Concat(standingKeys(), resourceKeys(), commandKeys()) }

func standingKeys() []jobKey {
	return []jobKey{
		textKey(adminCommentWord.name, adminCommentWord.shortest, func(p *patch) **string { return &p.AdminComment }),
		textKey("Account", 1, func(p *patch) **string { return &p.Account }),
		countKey("ArrayTaskThrottle", 10, func(p *patch) **int { return &p.Throttle }),
		textKey("Comment", 3, func(p *patch) **string { return &p.Comment }),
		textKey("Dependency", 1, func(p *patch) **string { return &p.Dependency }),
		dateKey("Deadline", 3, func(p *patch) **job.Time { return &p.Deadline }),
		dateKey("EligibleTime", 2, func(p *patch) **job.Time { return &p.Begin }),
		dateKey("EndTime", 2, func(p *patch) **job.Time { return &p.EndTime }),
		textKey("JobName", 4, func(p *patch) **string { return &p.Name }),
		textKey("Name", 2, func(p *patch) **string { return &p.Name }),
		{keyword{"Nice", 2}, setNice},
		textKey("Partition", 2, func(p *patch) **string { return &p.Partitions }),
		valueKey("Priority", 2, readPriority, func(p *patch) **uint32 { return &p.Priority }),
		textKey("QOS", 2, func(p *patch) **string { return &p.QOS }),
		valueKey("Requeue", 4, readRequeue, func(p *patch) **job.Choice { return &p.Requeue }),
		textKey("ReservationName", 3, func(p *patch) **string { return &p.Reservation }),
		{keyword{"ResetAccrueTime", 5}, setResetAccrual},
		dateKey("StartTime", 2, func(p *patch) **job.Time { return &p.Begin }),
		{timeLimitWord, setTimeLimit},
		{keyword{"TimeMin", 5}, setTimeMin},
		{keyword{"UserID", 3}, setOwner},
		textKey("WCKey", 1, func(p *patch) **string { return &p.WCKey }),
	}
}

func resourceKeys() []jobKey {
	return []jobKey{
		valueKey("Contiguous", 3, setting.switchedOn, func(p *patch) **bool { return &p.Contiguous }),
		countKey("CPUsPerTask", 9, func(p *patch) **int { return &p.CPUsPerTask }),
		valueKey("CpusPerTres", 9, readPerGPU[int], func(p *patch) **int { return &p.CPUsPerGPU }),
		textKey("ExcNodeList", 3, func(p *patch) **string { return &p.Exclude }),
		textKey("Features", 1, func(p *patch) **string { return &p.Constraint }),
		textKey("Gres", 2, func(p *patch) **string { return &p.GRESPerNode }),
		textKey("Licenses", 1, func(p *patch) **string { return &p.Licenses }),
		valueKey("MemPerTres", 5, readPerGPU[job.Megabytes], func(p *patch) **job.Megabytes { return &p.MemoryPerGPU }),
		countKey("MinCPUsNode", 4, func(p *patch) **int { return &p.MinCPUsPerNode }),
		sizeKey("MinMemoryCPU", 10, func(p *patch) **job.Megabytes { return &p.MemoryPerCPU }),
		sizeKey("MinMemoryNode", 10, func(p *patch) **job.Megabytes { return &p.MemoryPerNode }),
		sizeKey("MinTmpDiskNode", 5, func(p *patch) **job.Megabytes { return &p.TmpDisk }),
		textKey("NodeList", 8, func(p *patch) **string { return &p.NodeList }),
		{keyword{"NumCPUs", 6}, setCPUs},
		{keyword{"NumNodes", 8}, setNodes},
		countKey("NumTasks", 8, func(p *patch) **int { return &p.Tasks }),
		valueKey("OverSubscribe", 2, readSharing, func(p *patch) **job.Sharing { return &p.Sharing }),
		textKey("Prefer", 3, func(p *patch) **string { return &p.Prefer }),
		countKey("ReqCores", 4, func(p *patch) **int { return &p.CoresPerSocket }),
		textKey("ReqNodeList", 8, func(p *patch) **string { return &p.NodeList }),
		{keyword{"ReqNodes", 8}, setNodes},
		countKey("ReqProcs", 8, func(p *patch) **int { return &p.Tasks }),
		countKey("ReqSockets", 4, func(p *patch) **int { return &p.SocketsPerNode }),
		countKey("ReqThreads", 4, func(p *patch) **int { return &p.ThreadsPerCore }),
		valueKey("Shared", 2, readSharing, func(p *patch) **job.Sharing { return &p.Sharing }),
		countKey("TasksPerNode", 2, func(p *patch) **int { return &p.TasksPerNode }),
		tresKey("TresBind", 5, func(p *patch) **string { return &p.TRESBind }),
		textKey("TresFreq", 5, func(p *patch) **string { return &p.TRESFreq }),
		tresKey("TresPerJob", 8, func(p *patch) **string { return &p.GRESPerJob }),
		tresKey("TresPerNode", 8, func(p *patch) **string { return &p.GRESPerNode }),
		tresKey("TresPerSocket", 8, func(p *patch) **string { return &p.GRESPerSocket }),
		{keyword{"TresPerTask", 8}, setTRESPerTask},
		refusedKey("BurstBuffer", 1, job.ErrNotSupported), refusedKey("SiteFactor", 5, job.ErrNotSupported),
		refusedKey("Clusters", 8, errUnspecified), refusedKey("ClusterFeatures", 8, errUnspecified),
		idleKey("CoreSpec", 4), idleKey("MCSLabel", 3), idleKey("ThreadSpec", 7), idleKey("wait-for-switch", 5),
	}
}

func commandKeys() []jobKey {
	return []jobKey{
		valueKey("DelayBoot", 5, readSpan, func(p *patch) **string { return &p.DelayBoot }),
		textKey("Extra", 3, func(p *patch) **string { return &p.Extra }),
		{keyword{"MailType", 5}, setMailType},
		textKey("MailUser", 5, func(p *patch) **string { return &p.MailUser }),
		valueKey("Reboot", 3, setting.switchedOn, func(p *patch) **bool { return &p.Reboot }),
		textKey("StdErr", 6, func(p *patch) **string { return &p.Stderr }),
		textKey("StdIn", 5, func(p *patch) **string { return &p.Stdin }),
		textKey("StdOut", 6, func(p *patch) **string { return &p.Stdout }),
		valueKey("Switches", 5, readSwitches, func(p *patch) **string { return &p.Switches }),
		valueKey("WorkDir", 4, readDirectory, func(p *patch) **string { return &p.WorkDir }),
	}
}

func readDirectory(v setting) (string, bool) {
	path, err := filepath.Abs(v.value)
	return path, err == nil
}

func readSpan(v setting) (string, bool) {
	span, ok := unit.ParseSpan(v.value)
	return unit.Span(span), ok
}

// readSwitches reads COUNT[@WAIT].
func readSwitches(v setting) (string, bool) {
	count, wait, _ := strings.Cut(v.value, "@")
	span, ok := readSpan(setting{value: cmp.Or(wait, "0")})
	return count + "@" + span, ok
}

func readPriority(v setting) (uint32, bool) {
	priority, err := strconv.ParseUint(v.value, 10, 32)
	return uint32(priority), err == nil
}

func readRequeue(v setting) (job.Choice, bool) {
	n, ok := v.count()
	if n == 0 {
		return job.No, ok
	}
	return job.Yes, ok
}

func readSharing(v setting) (job.Sharing, bool) {
	on, ok := v.switchedOn()
	if on {
		return job.Oversubscribe, ok
	}
	return job.ShareDefault, ok
}

// readPerGPU reads "gres/gpu:2".
func readPerGPU[N ~int | ~int64](v setting) (N, bool) {
	v.value = v.value[strings.LastIndexAny(v.value, ":=")+1:]
	n, ok := v.count()
	return N(n), ok
}

func setNice(p *patch, v setting) error {
	nice, _, _ := unit.LeadingInt(either(v.bare, defaultNice, v.value))
	if max(nice, -nice) > math.MaxInt32-2 {
		return fmt.Errorf("Nice value out of range (+/- %d). Value ignored", math.MaxInt32-2)
	}
	p.Nice = new(int32(nice))
	return nil
}

func setTimeLimit(p *patch, v setting) error {
	if sign, rest := cutSign(v.value); sign != 0 {
		v.sign, v.value = sign, rest
	}
	minutes, ok := unit.ParseMinutes(v.value)
	switch {
	case !ok:
		return errors.New("Invalid TimeLimit value")
	case v.sign == 0:
		p.TimeLimit, p.moreMinutes = new(cmp.Or(minutes, job.Unlimited)), 0
	default:
		p.TimeLimit, p.moreMinutes, p.idle = nil, int64(v.sign)*int64(minutes), true
	}
	return nil
}

func setTimeMin(p *patch, v setting) error {
	minutes, ok := unit.ParseMinutes(v.value)
	if !ok {
		return errors.New("Invalid TimeMin value")
	}
	p.TimeMin = &minutes
	return nil
}

func setNodes(p *patch, v setting) error {
	if strings.EqualFold(v.value, "ALL") {
		p.idle = true
		return nil
	}
	least, most, err := option.ParseNodes(v.value)
	p.Nodes = &job.Range{Least: least, Most: max(most, 0)}
	return err
}

func setCPUs(p *patch, v setting) error {
	invalid := v.invalid("NumCPUs")
	leastText, mostText, ranged := strings.Cut(v.value, "-")
	least, leastOK := setting{value: leastText}.scaledCount()
	most, mostOK := setting{value: mostText}.scaledCount()
	switch {
	case !leastOK || ranged && !mostOK:
		return errors.Join(notNumeric(v, "NumCPUs"), invalid)
	case least == 0 || ranged && most < least:
		return invalid
	}
	p.CPUs = &job.Range{Least: least, Most: most}
	return nil
}

// tresKey is a key whose items all begin with "gres/".
func tresKey(name string, shortest int, field func(*patch) **string) jobKey {
	return jobKey{keyword{name, shortest}, func(p *patch, v setting) error {
		p.setTRES(field(p), v.list())
		return nil
	}}
}

func (p *patch) setTRES(field **string, items []string) {
	if slices.ContainsFunc(items, func(item string) bool { return !strings.HasPrefix(item, "gres/") }) {
		p.refusal = option.ErrInvalidTRES
	}
	*field = new(strings.Join(items, ","))
}

func setTRESPerTask(p *patch, v setting) error {
	var gres []string
	for _, item := range v.list() {
		text, isCPU := strings.CutPrefix(item, "cpu=")
		if cpus, ok := (setting{value: text}).count(); isCPU && ok {
			p.CPUsPerTask = &cpus
		} else {
			gres = append(gres, item)
		}
	}
	p.setTRES(&p.GRESPerTask, gres)
	return nil
}

func setOwner(p *patch, v setting) error {
	uid, ok := lookup.User(v.value)
	if !ok {
		return complaint("Invalid UserID: %s\nRequest aborted", v.value)
	}
	p.owner = []job.UID{uid}
	return nil
}

func setResetAccrual(p *patch, v setting) error {
	if p.ResetAccrual = true; !v.bare {
		return unknownKey{v}
	}
	return nil
}

func setMailType(p *patch, v setting) error {
	events, ok := option.ParseMailType(v.value)
	if !ok {
		return complaint("Invalid MailType: %s", v.value)
	}
	p.MailType = &events
	return nil
}

// defaultNice is what the key means without a value.
const defaultNice = "100"
