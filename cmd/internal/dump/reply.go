package dump

import (
	"bufio"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/tree"
	"sloop/spool/cluster"
)

// Reply is a document of slurmrestd's. As a cli.Call's Embedder, it takes the one that the command would print.
type Reply struct{ *Document }

// Problem is an error or, without its Number and Code, a warning.
type Problem struct {
	Description, Source string
	Number              int
	Code                job.Code
}

// Answer writes the reply that fill describes, as one of Slurm's plugins would to a client at source.
func Answer(out *bufio.Writer, syntax tree.Syntax, lastOfVersion int, plugin, source string, fill func(*Reply)) {
	tree.Write(out, syntax, func(w *tree.Writer) {
		d := &Document{Writer: w, version: version(lastOfVersion), cluster: &cluster.Cluster{}, now: job.TimeOf(time.Now())}
		fill(&Reply{d})
		d.meta(origin{kind: "openapi/" + plugin, name: "Slurm OpenAPI " + plugin, source: source})
	})
}

// Refusal writes a document for a stranger, which tells nothing of the cluster.
func Refusal(out *bufio.Writer, problem Problem) {
	tree.Write(out, tree.JSON, func(w *tree.Writer) { (&Document{Writer: w, errors: []Problem{problem}}).problems() })
}

// On says which cluster the reply is about.
func (r *Reply) On(c *cluster.Cluster) { r.cluster = c }

// Error adds one.
func (r *Reply) Error(p Problem) { r.errors = append(r.errors, p) }

// Warn adds a warning.
func (r *Reply) Warn(p Problem) { r.warnings = append(r.warnings, p) }

// Submitted names a new job.
func (r *Reply) Submitted(id job.ID) {
	r.Int("job_id", int64(id))
	r.Text("step_id", "batch")
	r.Blank("job_submit_user_msg")
}

// JobRefusal is why a job took no signal. Its ID is 0 where Name is no one job's.
type JobRefusal struct {
	Name   string
	ID     job.ID
	Code   job.Code
	Number int
}

// JobRefusals lists them.
func (r *Reply) JobRefusals(refusals []JobRefusal) {
	tree.Each(r.Writer, "status", refusals, func(refusal JobRefusal) {
		r.Text("error.string", string(refusal.Code))
		r.count("error.code", refusal.Number)
		r.Text("error.message", string(refusal.Code))
		r.Text("step_id", refusal.Name)
		r.optional("job_id", int64(refusal.ID))
		r.Blank("federation.sibling")
	})
}

// Layout says what a job, which may be nil, holds of each node.
func (r *Reply) Layout(j *job.Job) {
	var shares []job.Share
	if j != nil {
		shares = jobtext.Shares(j)
	}
	tree.Each(r.Writer, "nodes", shares, func(share job.Share) {
		sockets, cores, threads := r.shapeOf(share)
		var bitmap big.Int
		for _, cpu := range share.CPUs {
			bitmap.SetBit(&bitmap, cpu/threads, 1)
		}
		r.Text("node", share.Node)
		r.count("sockets_per_node", sockets)
		r.count("cores_per_socket", cores)
		r.Int("mem_alloc", int64(share.Memory))
		r.Text("core_bitmap", fmt.Sprintf("0x%0*X", (sockets*cores+3)/4, &bitmap))
		r.missing("channel")
		tree.Each(r.Writer, "gres", share.GRES, func(grant job.Grant) {
			r.Text("name", grant.Name)
			r.Text("type", grant.Type)
			r.Int("count", grant.Count)
			r.Text("index", nodeview.Ranges(grant.Devices))
		})
	})
}

// Booking is a request for a reservation, with the values that it gave for each field.
type Booking struct {
	Name   string
	Fields map[string][]string
}

// Bookings repeats requests that have been carried out.
func (r *Reply) Bookings(bookings []Booking) {
	tree.Each(r.Writer, "reservations", bookings, func(b Booking) {
		r.Text("name", b.Name)
		for _, path := range []string{"accounts", "flags", "groups", "licenses", "node_list", "users"} {
			r.Words(path, b.Fields[path]...)
		}
		for _, path := range []string{"burst_buffer", "comment", "features", "partition"} {
			r.joined(path, b.Fields[path])
		}
		for _, path := range []string{"core_count", "duration", "end_time", "max_start_delay", "node_count", "start_time", "purge_completed.time"} {
			text := strings.Join(b.Fields[path], "")
			n, err := strconv.ParseInt(text, 10, 64)
			r.number(path, n, err == nil, text == "INFINITE")
		}
		tree.Each(r.Writer, "tres", b.Fields["tres"], func(amount string) {
			resource, count, _ := strings.Cut(amount, "=")
			kind, name, _ := strings.Cut(resource, "/")
			n, _ := strconv.ParseInt(count, 10, 64) // the request has been carried out
			r.Text("type", kind)
			r.Text("name", name)
			r.Int("count", n)
		})
	})
}
