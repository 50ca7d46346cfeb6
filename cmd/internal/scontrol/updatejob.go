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
	"sloop/spool/wire"
)

func (s *session) updateJobs(ids setting, settings []setting) error {
	patch, err := s.parsePatch(settings)
	if err != nil {
		return err
	}
	return s.sendPatch(s.parseRefs("", ids.value), patch)
}

func (s *session) updateNamedJobs(name setting, settings []setting) error {
	filter := &wire.JobFilter{}
	if i := slices.IndexFunc(settings, func(v setting) bool { return keyword{"UserID", 3}.matches(v.key) }); i >= 0 {
		uid, ok := lookup.User(settings[i].value)
		if !ok {
			return complaint("Invalid UserID: %s\nRequest aborted", settings[i].value)
		}
		filter.UIDs = []job.UID{uid}
	}
	patch, err := s.parsePatch(settings)
	if err != nil {
		return err
	}
	refs, err := s.jobsNamed(name.value, filter)
	if err == nil && len(refs) == 0 {
		err = fmt.Errorf("No jobs with name '%s'", name.value)
	}
	if err != nil {
		return err
	}
	return s.sendPatch(refs, patch)
}

func stepKeys() []jobKey { return []jobKey{{keyword{"TimeLimit", 5}, setTimeLimit}} }

// updateStep changes one step, or all those of a job.
func (s *session) updateStep(id setting, settings []setting) error {
	change := &wire.Change{}
	if err := apply(stepKeys(), settings, &change.Patch); err != nil {
		return aborted(err)
	}
	ref, err := job.ParseRef(id.value)
	switch {
	case err != nil:
		return complaint("Invalid StepID parameter: %s\nRequest aborted", id.text)
	case len(settings) == 0:
		return complaint("No changes specified")
	}
	jobs, err := wire.Jobs.All(s.client, &wire.JobFilter{Refs: []job.Ref{ref}, Steps: true})
	if err != nil {
		return err
	}
	for _, step := range liveSteps(jobs, ref.Step) {
		if step.ID.Numbered() {
			change.Targets = append(change.Targets, job.Ref{ID: step.Job.ID, Exact: true, Step: &step.ID})
		}
	}
	if change.Targets == nil {
		return complaint("%s: %s", updateError, job.ErrInvalidJobID)
	}
	outcomes, err := wire.Update.Do(s.client, change)
	if err == nil && len(outcomes.Failures) > 0 {
		failure := outcomes.Failures[0]
		return complaint("%s: %s%s", updateError, failure.Code, strings.Join(failure.Details, ""))
	}
	return err
}

func (s *session) parsePatch(settings []setting) (job.Patch, error) {
	var patch job.Patch
	for _, v := range settings {
		if v.sign != 0 && !(keyword{"TimeLimit", 5}).matches(v.key) {
			return patch, fmt.Errorf("Option %s does not accept [+|-]= syntax", v.text)
		}
		err := apply(jobKeys(), []setting{v}, &patch)
		// Slurm passes over a date that it cannot read.
		if _, badDate := errors.AsType[*unit.DateError](err); badDate {
			s.call.Sayf("%v", err)
		} else if err != nil {
			return patch, aborted(err)
		}
	}
	if patch == (job.Patch{}) {
		return patch, complaint("No changes specified")
	}
	return patch, nil
}

func (s *session) sendPatch(refs []job.Ref, patch job.Patch) error {
	if len(refs) == 0 {
		return nil
	}
	outcomes, err := wire.Update.Do(s.client, &wire.Change{Targets: refs, Patch: patch})
	if err != nil {
		return err
	}
	// A refusal with details and no code is one that Slurm's scontrol makes by itself.
	failures := slices.DeleteFunc(outcomes.Failures, func(f wire.Failure) bool {
		if f.Code == "" {
			s.fail(errors.New(strings.Join(f.Details, "\n")))
		}
		return f.Code == ""
	})
	return s.reportFailures("", refs, failures)
}

type (
	patch  = job.Patch
	jobKey = key[patch]
)

// valueKey makes the key of one field of a patch, which read converts.
func valueKey[V any](name string, shortest int, read func(setting) (V, bool), field func(*patch) **V) jobKey {
	return jobKey{keyword{name, shortest}, func(p *patch, v setting) error {
		value, ok := read(v)
		if !ok {
			return fmt.Errorf("Invalid %s value: %s", name, v.value)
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
func refusedKey(name string, shortest int) jobKey {
	return jobKey{keyword{name, shortest}, func(*patch, setting) error { return complaint("%s: %s", name, job.ErrNotSupported) }}
}

func jobKeys() []jobKey { return slices.Concat(standingKeys(), resourceKeys(), commandKeys()) }

func standingKeys() []jobKey {
	return []jobKey{
		textKey("AdminComment", 6, func(p *patch) **string { return &p.AdminComment }),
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
		{keyword{"ResetAccrueTime", 5}, func(p *patch, _ setting) error { p.ResetAccrual = true; return nil }},
		dateKey("StartTime", 2, func(p *patch) **job.Time { return &p.Begin }),
		{keyword{"TimeLimit", 5}, setTimeLimit},
		{keyword{"TimeMin", 5}, setTimeMin},
		{keyword{"UserID", 3}, func(*patch, setting) error { return nil }},
		textKey("WCKey", 1, func(p *patch) **string { return &p.WCKey }),
	}
}

func resourceKeys() []jobKey {
	return []jobKey{
		valueKey("Contiguous", 3, setting.yesOrNo, func(p *patch) **bool { return &p.Contiguous }),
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
		valueKey("NumCPUs", 6, readLeast, func(p *patch) **int { return &p.CPUs }),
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
		textKey("TresBind", 5, func(p *patch) **string { return &p.TRESBind }),
		textKey("TresFreq", 5, func(p *patch) **string { return &p.TRESFreq }),
		textKey("TresPerJob", 8, func(p *patch) **string { return &p.GRESPerJob }),
		textKey("TresPerNode", 8, func(p *patch) **string { return &p.GRESPerNode }),
		textKey("TresPerSocket", 8, func(p *patch) **string { return &p.GRESPerSocket }),
		textKey("TresPerTask", 8, func(p *patch) **string { return &p.GRESPerTask }),
		refusedKey("BurstBuffer", 1), refusedKey("Clusters", 8), refusedKey("ClusterFeatures", 8), refusedKey("CoreSpec", 4),
		refusedKey("MCSLabel", 3), refusedKey("SiteFactor", 5), refusedKey("ThreadSpec", 7),
	}
}

func commandKeys() []jobKey {
	return []jobKey{
		valueKey("DelayBoot", 5, readSpan, func(p *patch) **string { return &p.DelayBoot }),
		textKey("Extra", 3, func(p *patch) **string { return &p.Extra }),
		{keyword{"MailType", 5}, setMailType},
		textKey("MailUser", 5, func(p *patch) **string { return &p.MailUser }),
		valueKey("Reboot", 3, readReboot, func(p *patch) **string { return &p.Reboot }),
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
	yes, ok := v.yesOrNo()
	if yes {
		return job.Oversubscribe, ok
	}
	return job.ShareDefault, ok
}

func readReboot(v setting) (string, bool) {
	yes, ok := v.yesOrNo()
	return either(yes, "yes", ""), ok
}

// readLeast reads the lower end of a range.
func readLeast(v setting) (int, bool) {
	v.value, _, _ = strings.Cut(v.value, "-")
	return v.count()
}

// readPerGPU reads "gres/gpu:2".
func readPerGPU[N ~int | ~int64](v setting) (N, bool) {
	v.value = v.value[strings.LastIndexAny(v.value, ":=")+1:]
	n, ok := v.count()
	return N(n), ok
}

// defaultNice is what the key means without a value.
const defaultNice = "100"

func setNice(p *patch, v setting) error {
	nice, _, _ := unit.LeadingInt(either(v.bare, defaultNice, v.value))
	if max(nice, -nice) > math.MaxInt32-2 {
		return fmt.Errorf("Nice value out of range (+/- %d). Value ignored", math.MaxInt32-2)
	}
	p.Nice = new(int32(nice))
	return nil
}

func setTimeLimit(p *patch, v setting) error {
	if rest, ok := strings.CutPrefix(v.value, "+"); ok {
		v.sign, v.value = 1, rest
	} else if rest, ok := strings.CutPrefix(v.value, "-"); ok {
		v.sign, v.value = -1, rest
	}
	minutes, ok := unit.ParseMinutes(v.value)
	switch {
	case !ok:
		return errors.New("Invalid TimeLimit value")
	case v.sign == 0:
		p.TimeLimit, p.TimeLimitChange = new(cmp.Or(minutes, job.Unlimited)), 0
	default:
		p.TimeLimit, p.TimeLimitChange = nil, int64(v.sign)*int64(minutes)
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
	least, most, err := option.ParseNodes(v.value)
	p.MinNodes, p.MaxNodes = &least, new(cmp.Or(most, least))
	return err
}

func setMailType(p *patch, v setting) error {
	events, ok := option.ParseMailType(v.value)
	if !ok {
		return complaint("Invalid MailType: %s", v.value)
	}
	p.MailType = &events
	return nil
}
