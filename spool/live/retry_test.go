package live_test

import (
	"slices"
	"syscall"
	"testing"

	"sloop/compat/job"
	"sloop/spool/live"
	"sloop/spool/wire"
)

// A dispatcher may die between storing a call and sending its signals.
func TestARetrySendsItsSignalAgain(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{
		"that stores nothing": syscall.SIGUSR1, "that marks the job as stopped": syscall.SIGSTOP, "that cancels a waiting job": syscall.SIGKILL,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 0)
			w.startDispatcher()
			for _, held := range []bool{false, true} {
				request := job.Request{Name: "a", WorkDir: "/", SubmitDir: "/", StartHeld: held}
				w.submitAs(w.caller(1), &wire.Submission{Payload: payloads[0], Components: []job.Request{request}})
			}
			c, action := w.caller(1), &wire.Action{Verb: wire.Signal, Signal: signal, Targets: []job.Ref{{ID: 1}, {ID: 2}}}
			var answers [2]wire.Outcomes
			for try := range answers {
				result := w.enact(func() error { answers[try] = w.queue.Act(c, action); return nil })
				if !slices.ContainsFunc(result.Orders, func(o live.Order) bool { return o.Signal != nil && o.Signal.Job == 1 }) {
					t.Errorf("try %d sent no signal", try+1)
				}
			}
			if len(answers[0].Failures) != len(answers[1].Failures) {
				t.Errorf("the call was told %+v, and its retry %+v", answers[0], answers[1])
			}
		})
	}
}
