package option

import (
	"bytes"
	"strconv"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobenv"
)

// BatchEnvironment is the environment that a batch job is submitted with, and
// whether the user's login environment goes under it. NewJob must have been
// called on each component.
func BatchEnvironment(components []*Options) (entries []string, login bool, err error) {
	first := components[0]
	inherited := first.caller.Environment
	if first.ExportFile != "" {
		if inherited, err = first.readExportFile(); err != nil {
			return nil, false, err
		}
	}
	export := first.Export()
	export.All = export.All || first.ExportFile != ""
	var v variables
	v.text("SLURM_SUBMIT_DIR", first.SubmitDir)
	v.text("SLURM_SUBMIT_HOST", first.SubmitHost)
	filtered := first.Given("export") && !strings.EqualFold(first.Text("export"), "ALL")
	if filtered {
		v.text("SLURM_EXPORT_ENV", first.Text("export"))
	}
	if first.LoginEnvironment || filtered && !export.Bare {
		v.text("SLURM_GET_USER_ENV", "1")
	}
	for offset, o := range components {
		v.text("SLURM_JOB_DEPENDENCY", o.Text("dependency"))
		if len(components) == 1 {
			v = append(append(v, o.SizeVariables()...), o.batchVariables()...)
		} else {
			v = append(v, o.componentVariables(offset)...)
		}
	}
	// A login adds next to nothing under a whole environment, and takes far longer than a short job.
	login = first.LoginEnvironment || !export.All && !export.Bare
	return Override(export.Apply(inherited), v), login, nil
}

func (o *Options) batchVariables() []string {
	v := variables(o.Variables())
	if o.Distribution != nil && o.Distribution.Nodes == job.Arbitrary {
		nodes, _ := hostlist.Expand(o.NodeList) // NewJob has read it.
		v.text("SLURM_ARBITRARY_NODELIST", hostlist.Compress(nodes))
	}
	return v
}

// componentVariables are those of one component of a heterogeneous job. Of the
// first one's, a few are also set without a suffix.
func (o *Options) componentVariables(offset int) (entries []string) {
	for _, entry := range append(o.SizeVariables(), o.resourceVariables()...) {
		name, value, _ := strings.Cut(entry, "=")
		for _, suffix := range jobenv.HetSuffixes(offset) {
			entries = append(entries, name+suffix+"="+value)
		}
	}
	if offset == 0 {
		entries = append(entries, o.batchVariables()...)
	}
	return entries
}

func (o *Options) readExportFile() ([]string, error) {
	path := o.ExportFile
	if descriptor, err := strconv.Atoi(path); err == nil && descriptor > 2 {
		path = "/dev/fd/" + path
	}
	content, err := o.caller.ReadFile(path)
	if err != nil {
		return nil, failed("Could not open user environment file %s", o.ExportFile)
	}
	var entries []string
	for entry := range bytes.SplitSeq(content, []byte{0}) {
		if bytes.IndexByte(entry, '=') > 0 {
			entries = append(entries, string(entry))
		}
	}
	return entries, nil
}
