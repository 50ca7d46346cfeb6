package dispatch

import (
	"errors"
	"strings"
	"testing"

	"sloop/compat/job"
	"sloop/spool/live"
	"sloop/spool/store"
	"sloop/spool/wire"
)

func TestPanicUnderTheLockEndsTheProcess(t *testing.T) {
	// A queue that was never configured has no cluster, so the first call fails on it.
	d := &dispatcher{queue: live.New(live.Config{}, store.Meta{}, now()), callers: map[job.UID]int{}}
	ours, file, err := wire.Pair()
	if err != nil {
		t.Fatal(err)
	}
	defer ours.Close()
	theirs, err := wire.ConnOf(file)
	if err != nil {
		t.Fatal(err)
	}
	defer theirs.Close()

	defer func() {
		if recover() == nil {
			t.Fatal("the dispatcher went on")
		}
		var verdict wire.Verdict
		if err := wire.Receive(theirs, &verdict); err != nil || verdict.Refusal == nil || !strings.Contains(verdict.Refusal.Error(), "internal error") {
			t.Errorf("the command got %+v and %v", verdict, err)
		}
		if result, _ := d.enact(func() error { t.Error("an event followed the panic"); return nil }); !errors.Is(result.Refusal, wire.ErrLeaving) {
			t.Errorf("the next event gave %v", result.Refusal)
		}
	}()
	d.serve(ours)
}
