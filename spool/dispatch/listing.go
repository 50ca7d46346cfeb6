package dispatch

import (
	"bufio"
	"io"
	"time"

	"sloop/compat/job"
	"sloop/compat/queue"
	"sloop/spool/wire"
)

// list prints squeue's table. Records are immutable, so it holds no lock while
// it sorts and formats them.
func (d *Dispatcher) list(c *caller, query *queue.Query, out io.Writer) error {
	layout := query.Layout()
	jobs, cluster := d.snapshot(&wire.JobFilter{
		Refs:       query.Roots(),
		Unfinished: query.OnlyUnfinished(),
		Steps:      query.Steps,
		Estimates:  layout.NeedsEstimates(),
	})
	buffered := bufio.NewWriterSize(out, 32<<10)
	site := cluster.QueueSite(job.TimeOf(time.Now()), c.uid == 0)
	if err := query.Write(buffered, layout, jobs, site); err != nil {
		return err
	}
	return buffered.Flush()
}
