package option

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// The refusals of Slurm's controller that need no knowledge of the cluster.
const (
	ErrInvalidAccount job.Code = "Invalid account or account/partition combination specified"
	ErrInvalidQOS     job.Code = "Invalid qos specification"
	ErrNodeCount      job.Code = "Node count specification invalid"
	ErrSampling       job.Code = "Invalid accounting frequency requested"
	ErrInvalidWCKey   job.Code = "Invalid wckey specification"
)

// The most bytes in a name or a comment, and in a path.
const (
	longestText = 1024
	longestPath = 4096
)

// NewJob completes o.Request as that of a job of its own, which a step's is not.
// Its error is an *Error, or else a *job.Refusal for what only Slurm's controller
// would refuse, which the command reports as it does the dispatcher's.
func (o *Options) NewJob() (err error) {
	if o.caller.Command == Srun {
		if err := o.settleCounts(); err != nil {
			return err
		}
	}
	if err := o.checkGPUCounts(); err != nil {
		return err
	}
	o.Kind, o.SubmitDir, o.WorkDir = o.caller.Command.kind(), o.caller.Dir, cmp.Or(o.WorkDir, o.caller.Dir)
	o.SubmitLine, o.SubmitHost, o.SubmitSession = o.caller.Line, o.caller.Host, o.caller.Session
	if o.Name == "" && !o.Given("job-name") {
		o.Name = o.defaultName()
	}
	o.Array, err = parseArray(o.Text("array"))
	if err != nil {
		return err
	}
	if err := o.settleLicenses(); err != nil {
		return err
	}
	o.respell()
	if o.samplesTooSeldom() {
		o.needSite("acctg-freq", job.Refusal{Code: ErrSampling})
	}
	o.Dependency, err = ParseDependency(o.Text("dependency"))
	if err != nil {
		// Slurm finds this mistake last, and spends a job id on it. So does the dispatcher, for a job that never was.
		o.Dependency = &job.Dependency{Conditions: []job.Condition{{Type: job.AfterOK}}}
	}
	return o.refusal()
}

// needSite leaves it to the cluster whether an option's value is refused: the open one takes it.
func (o *Options) needSite(long string, refusal job.Refusal) {
	o.SiteRefusal = cmp.Or(o.SiteRefusal, &refusal)
	text := "the value of --" + long + " is one that only some sites allow, and was accepted"
	o.Adaptations = append(o.Adaptations, job.Adaptation{Rule: job.RuleSiteValue, Text: text})
}

// respell writes the texts that are shown back as Slurm's controller keeps them.
func (o *Options) respell() {
	o.Constraint, o.Prefer = strings.ReplaceAll(o.Constraint, ",", "&"), strings.ReplaceAll(o.Prefer, ",", "&")
	if nodes, err := hostlist.Expand(o.Exclude); err == nil {
		o.Exclude = hostlist.Compress(distinctNodes(nodes))
	}
	if o.Given("comment") && o.Comment == "" {
		o.note(job.NoteComment, "empty")
	}
	if o.Given("tres-per-task") && o.TRESPerTask() != jobtext.TRESPer(&job.Job{Request: o.Request}, job.PerTask) {
		o.note(job.NoteTRESPerTask, o.TRESPerTask())
	}
}

func (o *Options) defaultName() string {
	switch {
	case len(o.Operands) > 0:
		return path.Base(o.Operands[0])
	case o.NoShell:
		return "no-shell"
	case o.caller.Command == Salloc:
		return "interactive"
	}
	return o.caller.Command.String()
}

func (o *Options) refusal() error {
	switch {
	case max(len(o.Name), len(o.Comment), len(o.Account), len(o.QOS), len(o.MailUser)) > longestText,
		max(len(o.WorkDir), len(o.Stdin), len(o.Stdout), len(o.Stderr)) > longestPath:
		return job.Refuse(job.ErrTooLong)
	case o.Given("nodes") && o.MinNodes == 0 && o.caller.Command != Sbatch:
		return job.Refuse(ErrNodeCount)
	case o.Given("account") && o.Account == "":
		return job.Refuse(ErrInvalidAccount)
	case o.Given("qos") && o.QOS == "":
		return job.Refuse(ErrInvalidQOS)
	case !isTRESBinding(o.Text("tres-bind")), o.countsUnknownTRES(), slices.ContainsFunc(commaList(o.Text("gres")), isBareCount):
		return job.Refuse(ErrInvalidTRES)
	case strings.HasPrefix(o.Text("wckey"), "*"):
		return job.Refuse(ErrInvalidWCKey)
	case strings.EqualFold(o.Text("requeue"), "expedite"), o.Given("external"), strings.HasPrefix(o.Text("dependency"), "expand:"):
		return job.Refuse(job.ErrNotSupported)
	}
	return nil
}

// isBareCount reports whether an item of --gres has a number and no resource.
func isBareCount(item string) bool { return isNumber(strings.TrimPrefix(item, ":")) }
