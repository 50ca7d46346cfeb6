package sacct

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/accounting"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// history prints the records that the options choose.
type history struct {
	*settings
	call   *cli.Call
	client *wire.Client
	// cluster is empty unless an option needs it, as asking takes a call.
	cluster cluster.Cluster
}

// consultCluster settles the options that depend on the cluster or its jobs.
func (h *history) consultCluster() error {
	elsewhere := h.clusters != nil && !h.clusters.Has("all") && !h.clusters.Has("-1")
	if elsewhere || h.QOS != nil || h.Associations != nil || h.dump.Wanted() {
		state, err := wire.Cluster.Do(h.client, &wire.None{})
		if err != nil {
			return err
		}
		h.cluster = state.Cluster
	}
	// The open cluster answers to any name.
	h.Nothing = elsewhere && !h.cluster.Open && !h.clusters.Has(h.cluster.Name)
	valid := job.Names(h.cluster.AccountingSite().QOS)
	for _, name := range h.QOS {
		if name != "" && !h.cluster.AnyQOS && !valid.Has(name) {
			return cli.Verbatim(fmt.Sprintf("sacct: error: You gave a bad qos '%s'. Valid QOS's are %s\n%v",
				name, strings.Join(valid, ","), fatalf("problem processing qos list")))
		}
	}
	if h.wholeHet == job.Yes && h.Refs != nil {
		return h.widenToWholeJobs()
	}
	return nil
}

// widenToWholeJobs adds the heterogeneous jobs that a component was named of.
func (h *history) widenToWholeJobs() error {
	return wire.History.Each(h.client, &wire.HistoryFilter{Refs: h.Refs}, func(j *job.Job) error {
		if j.HetID != 0 {
			h.Refs = append(h.Refs, job.Ref{ID: j.HetID})
		}
		return nil
	})
}

// each fetches the chosen jobs, and visits each one's row with those of its steps.
func (h *history) each(visit func(r accounting.Row, steps []accounting.Row) error) error {
	h.EachTask = false
	view := h.View(time.Now(), h.cluster.AccountingSite())
	return wire.History.Each(h.client, wire.SourceOf(&h.Query), func(j *job.Job) error {
		rows := slices.Collect(h.Rows(j, view))
		if rows == nil {
			return nil
		}
		own := accounting.Row{Job: rows[0].Job, View: view}
		return visit(own, slices.DeleteFunc(rows, func(r accounting.Row) bool { return r.Step == nil }))
	})
}

// printDocument prints JSON or YAML, in which steps are inside their job.
func (h *history) printDocument() (err error) {
	h.dump.Print(h.call, &h.cluster, func(d *dump.Document) {
		d.History(func(add func(dump.Record)) {
			err = h.each(func(r accounting.Row, steps []accounting.Row) error {
				record := dump.Record{Row: r, Steps: steps}
				if h.script {
					payload, err := h.payload(r.Job)
					if err != nil {
						return err
					}
					record.Script = string(payload.Script)
				}
				add(record)
				return nil
			})
		})
	})
	return err
}

// payload is empty for a job that has none, or that the user may not read.
func (h *history) payload(j *job.Job) (*job.Payload, error) {
	payload, err := wire.Script.Do(h.client, &job.Ref{ID: j.ID, Exact: true})
	if errors.Is(err, job.ErrAccessDenied) || errors.Is(err, job.ErrInvalidJobID) {
		return &job.Payload{}, nil
	}
	return payload, err
}

// printPayload prints a job's script or its environment.
func (h *history) printPayload(j *job.Job) error {
	payload, err := h.payload(j)
	if err != nil {
		return err
	}
	heading, text := "Batch Script for %s\n%s\n", string(payload.Script)
	if h.environment {
		heading = "Environment used for %s (must be batch to display)\n%s\n"
		text = strings.ReplaceAll(string(payload.Environment), "\x00", "\n")
	}
	if !h.Style.NoHeader {
		h.call.Printf(heading, jobtext.AppendID(nil, j, h.Tasks), strings.Repeat("-", 80))
	}
	h.call.Out.WriteString(cmp.Or(text, "NONE\n"))
	return nil
}
