package dispatch

import (
	"bufio"
	"io"
	"time"

	"sloop/compat/accounting"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// account prints sacct's table, one record at a time and without the lock.
func (d *Dispatcher) account(_ *caller, query *accounting.Query, out io.Writer) error {
	d.mu.Lock()
	cluster := d.cluster
	d.mu.Unlock()
	buffered := bufio.NewWriterSize(out, 32<<10)
	err := query.Write(buffered, query.View(time.Now(), cluster.AccountingSite()), func(visit func(*job.Job) error) error {
		return d.eachInHistory(wire.SourceOf(query), visit)
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
}
