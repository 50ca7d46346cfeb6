package dispatch

import (
	"sloop/compat/job"
	"sloop/spool/store"
)

// receiptLife outlasts any client's retries.
const receiptLife = 5 * job.Minute

// receipts remembers the calls that were carried out, so that a retry is not.
type receipts struct {
	// recentReceipts is in the order of time, and receiptOf indexes it.
	recentReceipts []store.Receipt
	receiptOf      map[token]job.ID
}

// token is the same in every retry of one call.
type token struct {
	uid  job.UID
	text string
}

// firstTime reports whether a call has yet to be carried out, and if so has it
// remembered as done along with the current event.
func (d *Dispatcher) firstTime(c *caller) bool {
	if _, done := d.receiptOf[c.token()]; done {
		return false
	}
	receipt := store.Receipt{Token: c.header.Token, UID: c.uid, Time: d.now}
	d.keepReceipt(receipt)
	d.change.Receipts = append(d.change.Receipts, receipt)
	return true
}

func (d *Dispatcher) keepReceipt(receipt store.Receipt) {
	for len(d.recentReceipts) > 0 && d.now.Sub(d.recentReceipts[0].Time) > receiptLife {
		delete(d.receiptOf, token{d.recentReceipts[0].UID, d.recentReceipts[0].Token})
		d.recentReceipts = d.recentReceipts[1:]
	}
	if receipt.Token != "" {
		d.recentReceipts = append(d.recentReceipts, receipt)
		d.receiptOf[token{receipt.UID, receipt.Token}] = receipt.Job
	}
}
