package relay

import (
	"bytes"
	"slices"
	"time"

	"sloop/compat/job"
	"sloop/spool/wire"
)

const (
	// recentBytes and recentItems bound what a new sattach is told of the past.
	recentBytes = 64 << 10
	recentItems = 512
	// patience is how long an sattach that does not read may hold the step up.
	patience = 5 * time.Second
)

// News goes from srun to an sattach: a task's output, or its end.
type News struct {
	Rank   int
	Stream Stream
	Text   []byte
	Exit   *job.Exit
}

// Typed goes from an sattach to srun: input for one task, or for all. Empty
// Text is the end of the input.
type Typed struct {
	Rank *int
	Text []byte
}

// audience is the sattaches of a step.
type audience struct {
	members []*wire.Conn
	recent  []News
	size    int
}

func (a *audience) empty() bool { return len(a.members) == 0 }

func (a *audience) tell(news News) {
	a.members = slices.DeleteFunc(a.members, func(member *wire.Conn) bool { return !send(member, news) })
	news.Text = bytes.Clone(news.Text[max(0, len(news.Text)-recentBytes/4):])
	a.recent, a.size = append(a.recent, news), a.size+len(news.Text)
	for a.size > recentBytes || len(a.recent) > recentItems {
		a.recent, a.size = a.recent[1:], a.size-len(a.recent[0].Text)
	}
}

// send hangs up on a member that it fails to reach.
func send(member *wire.Conn, news News) bool {
	if member.SetWriteDeadline(time.Now().Add(patience)) != nil || wire.Send(member, &news) != nil {
		member.Close()
		return false
	}
	return true
}

func (a *audience) dismiss() {
	for _, member := range a.members {
		member.Close()
	}
	a.members = nil
}

// Exited tells every sattach of a task's end.
func (o *Output) Exited(rank int, exit job.Exit) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.audience.tell(News{Rank: rank, Exit: &exit})
}

// Attach serves an sattach until it leaves: it gets a copy of o, with what was
// written lately, and what it types goes to in.
func Attach(member *wire.Conn, o *Output, in *Input) {
	o.mutex.Lock()
	if !slices.ContainsFunc(o.audience.recent, func(news News) bool { return !send(member, news) }) {
		o.audience.members = append(o.audience.members, member)
	}
	o.mutex.Unlock()
	for {
		var typed Typed
		if wire.Receive(member, &typed) != nil {
			return
		}
		in.deliver(typed)
	}
}
