package sacct

import (
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/lookup"
	"sloop/compat/accounting"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// history is the rows that the options choose.
type history struct {
	*settings
	*lookup.Site
	client *wire.Client
}

func (h *history) checkQOS() error {
	for _, name := range h.QOS {
		if valid := h.Accounting().QOS; h.Err == nil && !h.Cluster().AnyQOS && !known(valid, name) {
			return cli.Verbatim(fmt.Sprintf("sacct: error: You gave a bad qos '%s'. Valid QOS's are %s\n%v",
				name, strings.Join(valid, ","), fatalf("problem processing qos list")))
		}
	}
	return h.Err
}

// each calls visit with each row, and stops at its first error.
func (h *history) each(visit func(accounting.Row) error) error {
	return h.eachJob(func(j *job.Job) error {
		for row := range h.Rows(j, &h.view) {
			if err := visit(row); err != nil {
				return err
			}
		}
		return h.Err
	})
}

// printDocument prints JSON or YAML, in which steps are inside their job.
func (h *history) printDocument(call *cli.Call) (err error) {
	h.EachTask = false
	if h.Cluster(); h.Err != nil {
		return h.Err
	}
	h.dump.Print(call, h.Cluster(), func(d *dump.Document) {
		d.History(func(add func(accounting.Row, []accounting.Row)) {
			err = h.eachJob(func(j *job.Job) error {
				if rows := slices.Collect(h.Rows(j, &h.view)); rows != nil {
					add(accounting.Row{Job: j, View: &h.view}, slices.DeleteFunc(rows, func(r accounting.Row) bool { return r.Step == nil }))
				}
				return nil
			})
		})
	})
	return err
}

// eachJob calls visit with each record that may have rows.
func (h *history) eachJob(visit func(*job.Job) error) error {
	if !h.coversThisCluster() {
		return h.Err
	}
	if h.wholeHet == job.Yes && h.Refs != nil {
		if err := h.widenToWholeJobs(); err != nil {
			return err
		}
	}
	source := &wire.HistoryFilter{
		Refs: h.Refs, UIDs: h.Users, Names: h.Names, Since: max(0, h.Window.Start-1), Until: h.Window.End.Add(job.Second),
		Duplicates: h.duplicates, Steps: !h.Allocations,
	}
	return wire.History.Each(h.client, source, visit)
}

// coversThisCluster applies -M. The open cluster answers to any name.
func (h *history) coversThisCluster() bool {
	return h.clusters == nil || known(h.clusters, "all") || known(h.clusters, "-1") ||
		h.Cluster().Open || known(h.clusters, h.Cluster().Name)
}

// widenToWholeJobs adds the heterogeneous jobs that a component was named of.
func (h *history) widenToWholeJobs() error {
	jobs, err := wire.History.All(h.client, &wire.HistoryFilter{Refs: h.Refs})
	for _, j := range jobs {
		if j.HetID != 0 {
			h.Refs = append(h.Refs, job.Ref{ID: j.HetID})
		}
	}
	h.Prepare(cli.Now())
	return err
}
