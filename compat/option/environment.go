package option

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobenv"
)

// BatchEnvironment is the environment that a batch job is submitted with, and
// whether the user's login environment goes under it. NewJob must have been
// called on each component.
func BatchEnvironment(components []*Options) (entries []string, login bool, err error) {
	last := components[len(components)-1] // It has inherited what concerns the whole job.
	inherited, export := last.caller.Environment, last.Export()
	last.CheckExport()
	if last.Given("export-file") {
		inherited, err = last.readExportFile()
		if err != nil {
			return nil, false, err
		}
		export.All = export.All || export.Items != nil
	}
	var v variables
	v.text("SLURM_SUBMIT_DIR", last.SubmitDir)
	v.text("SLURM_SUBMIT_HOST", last.SubmitHost)
	v.text("SLURM_PRIO_PROCESS", strconv.Itoa(last.caller.Nice))
	filtered := last.Given("export") && !strings.EqualFold(last.Text("export"), "ALL")
	if filtered && !last.Given("export-file") {
		v = append(v, "SLURM_EXPORT_ENV="+last.Text("export"))
	}
	if last.LoginEnvironment || filtered && !export.Bare {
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
	login = last.LoginEnvironment || !last.Export().All && !export.Bare
	entries = slices.DeleteFunc(override(export.Apply(inherited), v), func(entry string) bool { return variableName(entry) == "SLURM_UMASK" })
	return entries, login, nil
}

func (o *Options) batchVariables() []string {
	v := variables(o.Variables())
	if o.Distribution != nil && o.Distribution.Nodes == job.Arbitrary {
		v.text("SLURM_ARBITRARY_NODELIST", o.NodeList)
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
	o.say(Detail, "Getting environment variables from %s", o.ExportFile)
	var entries []string
	for entry := range bytes.SplitSeq(content, []byte{0}) {
		if bytes.IndexByte(entry, '=') > 0 {
			entries = append(entries, string(entry))
		}
	}
	return entries, nil
}
