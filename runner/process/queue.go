package process

import (
	"sync"

	"sloop/runner"
)

// queue is a channel of events that never blocks its sender.
type queue struct {
	out chan runner.Event

	mu sync.Mutex
	// backlog is what out had no room for. A goroutine drains it while it is not empty.
	backlog []runner.Event
}

func newQueue() *queue { return &queue{out: make(chan runner.Event, 64)} }

func (q *queue) push(event runner.Event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.backlog) == 0 {
		select {
		case q.out <- event:
			return
		default:
			go q.drain()
		}
	}
	q.backlog = append(q.backlog, event)
}

func (q *queue) drain() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.backlog) > 0 {
		event := q.backlog[0]
		q.mu.Unlock()
		q.out <- event
		q.mu.Lock()
		q.backlog = q.backlog[1:]
	}
}
