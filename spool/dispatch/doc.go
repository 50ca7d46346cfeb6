// Package dispatch owns the live queue: it answers commands, asks the scheduler
// what to start, hands jobs to supervisors, and keeps the store up to date.
//
// Everything that changes the queue is an event: a call, a supervisor's report,
// or the alarm. An event runs under one lock and ends with the queue at rest and
// its changes written. What it promises or orders then waits for the disk outside
// the lock, so events that come together share a sync.
package dispatch
