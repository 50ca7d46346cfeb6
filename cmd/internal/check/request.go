package check

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/option"
)

// checkRequest looks at the job that the directives come to.
func (r *review) checkRequest(components []*option.Options) {
	for _, o := range components {
		err := o.NewJob()
		if _, broken := option.ParseDependency(o.Text("dependency")); err == nil {
			err = broken
		}
		if _, mistaken := errors.AsType[*option.Error](err); mistaken {
			r.addRefusal(err)
			return
		}
		if err == nil {
			err = r.admit(o)
		}
		if err != nil {
			r.addClusterRefusal(o, err)
			return
		}
		for _, message := range o.Messages {
			if strings.HasPrefix(message.Text, "can't run") {
				r.add(cmp.Or(r.lineOfAny("nodes", "nodelist"), 1), Warning, ruleOption, message.Text, "ask for at least one task for each node")
			}
		}
	}
	r.checkSharedOutput(components[0])
	r.checkLogDirectories(components[0])
	r.checkExport(r.lineOf["export"], components[0])
}

func (r *review) checkSharedOutput(o *option.Options) {
	if o.Array == nil || o.Array.Tasks.Len() < 2 || o.OpenMode == job.OpenAppend {
		return
	}
	pathOfTask := func(pattern string, index uint32) string {
		return filename.Batch(&job.Job{ID: job.ID(2 + index), ArrayID: 1, ArrayTasks: job.Single(index), Slurm: r.cluster.Slurm}).Expand(pattern)
	}
	for _, long := range []string{"output", "error"} {
		pattern := o.Text(long)
		discarded := pattern == "" || strings.HasPrefix(pattern, "/dev/") || strings.EqualFold(pattern, "none")
		// A pattern with a variable has been reported already.
		if !discarded && !strings.Contains(pattern, "$") && pathOfTask(pattern, 0) == pathOfTask(pattern, 1) {
			r.add(cmp.Or(r.lineOf[long], 1), Warning, ruleSharedOutput,
				fmt.Sprintf("all %d tasks of the array write over each other in %s", o.Array.Tasks.Len(), pattern), "put %A_%a in the name")
		}
	}
}
