package dispatch

import "runtime/debug"

const (
	// From longQueue records on, the heap is mostly the queue, which is no garbage.
	// It is then collected at leanGrowth percent of growth, and not at Go's 100.
	longQueue   = 20_000
	leanGrowth  = 30
	usualGrowth = 100
)

// fitHeap keeps the dispatcher's memory close to what its queue needs.
func (d *Dispatcher) fitHeap() {
	switch size := len(d.jobs); {
	case size > longQueue && !d.leanHeap:
		d.leanHeap = true
		debug.SetGCPercent(leanGrowth)
	case size < longQueue/2 && d.leanHeap:
		d.leanHeap = false
		debug.SetGCPercent(usualGrowth)
	}
}
