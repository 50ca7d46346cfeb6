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
	"sloop/compat/setting"
	"sloop/compat/unit"
)

type (
	// patch is short for the sake of the tables.
	patch  = jobChange
	jobKey = setting.Key[jobChange]
)

var (
	timeLimitWord    = setting.Word("TimeLimit", 5)
	adminCommentWord = setting.Word("AdminComment", 6)
)

// valueKey makes the key of one field of a patch, which read converts.
func valueKey[V any](name string, shortest int, read func(setting.Setting) (V, bool), field func(*patch) **V) jobKey {
	return jobKey{Keyword: setting.Word(name, shortest), Set: func(p *patch, v setting.Setting) error {
		value, ok := read(v)
		if !ok {
			return v.Invalid(name)
		}
		*field(p) = &value
		return nil
	}}
}

func textKey(name string, shortest int, field func(*patch) **string) jobKey {
	return valueKey(name, shortest, func(v setting.Setting) (string, bool) { return v.Value, true }, field)
}

func countKey(name string, shortest int, field func(*patch) **int) jobKey {
	return valueKey(name, shortest, setting.Setting.Count, field)
}

func sizeKey(name string, shortest int, field func(*patch) **job.Megabytes) jobKey {
	return valueKey(name, shortest, func(v setting.Setting) (job.Megabytes, bool) { n, ok := v.Count(); return job.Megabytes(n), ok }, field)
}

func dateKey(name string, shortest int, field func(*patch) **job.Time) jobKey {
	return jobKey{Keyword: setting.Word(name, shortest), Set: func(p *patch, v setting.Setting) error {
		moment, err := unit.ParseDate(v.Value, cli.Now(), unit.Future)
		if err == nil && moment != 0 {
			*field(p) = &moment
		}
		return err
	}}
}

// refusedKey is a key for a feature that the cluster lacks.
func refusedKey(name string, shortest int, code job.Code) jobKey {
	return jobKey{Keyword: setting.Word(name, shortest), Set: func(p *patch, _ setting.Setting) error { p.refusal = code; return nil }}
}

// idleKey is one that Slurm takes and ignores on a cluster such as this: it has no
// specialized cores, no security categories and no switches to wait for.
func idleKey(name string, shortest int) jobKey {
	return jobKey{Keyword: setting.Word(name, shortest), Set: func(p *patch, _ setting.Setting) error { p.idle = true; return nil }}
}

func jobKeys() []jobKey { return slices.Concat(standingKeys(), resourceKeys(), commandKeys()) }

func standingKeys() []jobKey {
	return []jobKey{
		textKey(adminCommentWord.Name, adminCommentWord.Shortest, func(p *patch) **string { return &p.AdminComment }),
		textKey("Account", 1, func(p *patch) **string { return &p.Account }),
		countKey("ArrayTaskThrottle", 10, func(p *patch) **int { return &p.Throttle }),
		textKey("Comment", 3, func(p *patch) **string { return &p.Comment }),
		textKey("Dependency", 1, func(p *patch) **string { return &p.Dependency }),
		dateKey("Deadline", 3, func(p *patch) **job.Time { return &p.Deadline }),
		dateKey("EligibleTime", 2, func(p *patch) **job.Time { return &p.Begin }),
		dateKey("EndTime", 2, func(p *patch) **job.Time { return &p.EndTime }),
		textKey("JobName", 4, func(p *patch) **string { return &p.Name }),
		textKey("Name", 2, func(p *patch) **string { return &p.Name }),
		{Keyword: setting.Word("Nice", 2), Set: setNice},
		textKey("Partition", 2, func(p *patch) **string { return &p.Partitions }),
		valueKey("Priority", 2, readPriority, func(p *patch) **uint32 { return &p.Priority }),
		textKey("QOS", 2, func(p *patch) **string { return &p.QOS }),
		valueKey("Requeue", 4, readRequeue, func(p *patch) **job.Choice { return &p.Requeue }),
		textKey("ReservationName", 3, func(p *patch) **string { return &p.Reservation }),
		{Keyword: setting.Word("ResetAccrueTime", 5), Set: setResetAccrual},
		dateKey("StartTime", 2, func(p *patch) **job.Time { return &p.Begin }),
		{Keyword: timeLimitWord, Set: setTimeLimit},
		{Keyword: setting.Word("TimeMin", 5), Set: setTimeMin},
		{Keyword: setting.Word("UserID", 3), Set: setOwner},
		textKey("WCKey", 1, func(p *patch) **string { return &p.WCKey }),
	}
}

func resourceKeys() []jobKey {
	return []jobKey{
		valueKey("Contiguous", 3, setting.Setting.SwitchedOn, func(p *patch) **bool { return &p.Contiguous }),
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
		{Keyword: setting.Word("NumCPUs", 6), Set: setCPUs},
		{Keyword: setting.Word("NumNodes", 8), Set: setNodes},
		countKey("NumTasks", 8, func(p *patch) **int { return &p.Tasks }),
		valueKey("OverSubscribe", 2, readSharing, func(p *patch) **job.Sharing { return &p.Sharing }),
		textKey("Prefer", 3, func(p *patch) **string { return &p.Prefer }),
		countKey("ReqCores", 4, func(p *patch) **int { return &p.CoresPerSocket }),
		textKey("ReqNodeList", 8, func(p *patch) **string { return &p.NodeList }),
		{Keyword: setting.Word("ReqNodes", 8), Set: setNodes},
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
		{Keyword: setting.Word("TresPerTask", 8), Set: setTRESPerTask},
		refusedKey("BurstBuffer", 1, job.ErrNotSupported), refusedKey("SiteFactor", 5, job.ErrNotSupported),
		refusedKey("Clusters", 8, job.ErrUnspecified), refusedKey("ClusterFeatures", 8, job.ErrUnspecified),
		idleKey("CoreSpec", 4), idleKey("MCSLabel", 3), idleKey("ThreadSpec", 7), idleKey("wait-for-switch", 5),
	}
}

func commandKeys() []jobKey {
	return []jobKey{
		valueKey("DelayBoot", 5, readSpan, func(p *patch) **string { return &p.DelayBoot }),
		textKey("Extra", 3, func(p *patch) **string { return &p.Extra }),
		{Keyword: setting.Word("MailType", 5), Set: setMailType},
		textKey("MailUser", 5, func(p *patch) **string { return &p.MailUser }),
		valueKey("Reboot", 3, setting.Setting.SwitchedOn, func(p *patch) **bool { return &p.Reboot }),
		textKey("StdErr", 6, func(p *patch) **string { return &p.Stderr }),
		textKey("StdIn", 5, func(p *patch) **string { return &p.Stdin }),
		textKey("StdOut", 6, func(p *patch) **string { return &p.Stdout }),
		valueKey("Switches", 5, readSwitches, func(p *patch) **string { return &p.Switches }),
		valueKey("WorkDir", 4, readDirectory, func(p *patch) **string { return &p.WorkDir }),
	}
}

func readDirectory(v setting.Setting) (string, bool) {
	path, err := filepath.Abs(v.Value)
	return path, err == nil
}

func readSpan(v setting.Setting) (string, bool) {
	span, ok := unit.ParseSpan(v.Value)
	return unit.Span(span), ok
}

// readSwitches reads COUNT[@WAIT].
func readSwitches(v setting.Setting) (string, bool) {
	count, wait, _ := strings.Cut(v.Value, "@")
	span, ok := readSpan(setting.Setting{Value: cmp.Or(wait, "0")})
	return count + "@" + span, ok
}

func readPriority(v setting.Setting) (uint32, bool) {
	priority, err := strconv.ParseUint(v.Value, 10, 32)
	return uint32(priority), err == nil
}

func readRequeue(v setting.Setting) (job.Choice, bool) {
	n, ok := v.Count()
	if n == 0 {
		return job.No, ok
	}
	return job.Yes, ok
}

func readSharing(v setting.Setting) (job.Sharing, bool) {
	on, ok := v.SwitchedOn()
	if on {
		return job.Oversubscribe, ok
	}
	return job.ShareDefault, ok
}

// readPerGPU reads "gres/gpu:2".
func readPerGPU[N ~int | ~int64](v setting.Setting) (N, bool) {
	v.Value = v.Value[strings.LastIndexAny(v.Value, ":=")+1:]
	n, ok := v.Count()
	return N(n), ok
}

func setNice(p *patch, v setting.Setting) error {
	nice, _, _ := unit.LeadingInt(either(v.Bare, defaultNice, v.Value))
	if max(nice, -nice) > math.MaxInt32-2 {
		return fmt.Errorf("Nice value out of range (+/- %d). Value ignored", math.MaxInt32-2)
	}
	p.Nice = new(int32(nice))
	return nil
}

func setTimeLimit(p *patch, v setting.Setting) error {
	if sign, rest := setting.CutSign(v.Value); sign != 0 {
		v.Sign, v.Value = sign, rest
	}
	minutes, ok := unit.ParseMinutes(v.Value)
	switch {
	case !ok:
		return errors.New("Invalid TimeLimit value")
	case v.Sign == 0:
		p.TimeLimit, p.moreMinutes = new(cmp.Or(minutes, job.Unlimited)), 0
	default:
		p.TimeLimit, p.moreMinutes, p.idle = nil, int64(v.Sign)*int64(minutes), true
	}
	return nil
}

func setTimeMin(p *patch, v setting.Setting) error {
	minutes, ok := unit.ParseMinutes(v.Value)
	if !ok {
		return errors.New("Invalid TimeMin value")
	}
	p.TimeMin = &minutes
	return nil
}

func setNodes(p *patch, v setting.Setting) error {
	if strings.EqualFold(v.Value, "ALL") {
		p.idle = true
		return nil
	}
	least, most, err := option.ParseNodes(v.Value)
	p.Nodes = &job.Range{Least: least, Most: max(most, 0)}
	return err
}

func setCPUs(p *patch, v setting.Setting) error {
	invalid := v.Invalid("NumCPUs")
	leastText, mostText, ranged := strings.Cut(v.Value, "-")
	least, leastOK := setting.Setting{Value: leastText}.ScaledCount()
	most, mostOK := setting.Setting{Value: mostText}.ScaledCount()
	switch {
	case !leastOK || ranged && !mostOK:
		return errors.Join(setting.NotNumeric(v, "NumCPUs"), invalid)
	case least == 0 || ranged && most < least:
		return invalid
	}
	p.CPUs = &job.Range{Least: least, Most: most}
	return nil
}

// tresKey is a key whose items all begin with "gres/".
func tresKey(name string, shortest int, field func(*patch) **string) jobKey {
	return jobKey{Keyword: setting.Word(name, shortest), Set: func(p *patch, v setting.Setting) error {
		p.setTRES(field(p), v.List())
		return nil
	}}
}

func (p *patch) setTRES(field **string, items []string) {
	if slices.ContainsFunc(items, func(item string) bool { return !strings.HasPrefix(item, "gres/") }) {
		p.refusal = option.ErrInvalidTRES
	}
	*field = new(strings.Join(items, ","))
}

func setTRESPerTask(p *patch, v setting.Setting) error {
	var gres []string
	for _, item := range v.List() {
		text, isCPU := strings.CutPrefix(item, "cpu=")
		if cpus, ok := (setting.Setting{Value: text}).Count(); isCPU && ok {
			p.CPUsPerTask = &cpus
		} else {
			gres = append(gres, item)
		}
	}
	p.setTRES(&p.GRESPerTask, gres)
	return nil
}

func setOwner(p *patch, v setting.Setting) error {
	uid, ok := lookup.User(v.Value)
	if !ok {
		return setting.Complainf("Invalid UserID: %s\nRequest aborted", v.Value)
	}
	p.owner = []job.UID{uid}
	return nil
}

func setResetAccrual(p *patch, v setting.Setting) error {
	p.ResetAccrual = true
	if !v.Bare {
		return setting.UnknownKey{Setting: v}
	}
	return nil
}

func setMailType(p *patch, v setting.Setting) error {
	events, ok := option.ParseMailType(v.Value)
	if !ok {
		return setting.Complainf("Invalid MailType: %s", v.Value)
	}
	p.MailType = &events
	return nil
}

// defaultNice is what the key means without a value.
const defaultNice = "100"
