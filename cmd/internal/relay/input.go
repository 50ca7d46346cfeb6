package relay

import (
	"os"
	"sync"
	"time"
)

const (
	// backlog is how many reads a task may fall behind before the others wait for it.
	backlog = 64
	// typeAhead holds the first keys back, so that a program that is only
	// starting can turn its terminal's echo off before they arrive.
	typeAhead = 30 * time.Millisecond
)

// Input gives each of its tasks a copy of one stream.
type Input struct {
	mutex   sync.Mutex
	readers []reader
}

type reader struct {
	rank int
	// texts ends with an empty one.
	texts chan []byte
	// gone is closed once the task takes no more.
	gone chan struct{}
}

// Pipe returns the standard input of a task.
func (in *Input) Pipe(rank int) (*os.File, error) {
	ours, theirs, err := inputPipe()
	if err != nil {
		return nil, err
	}
	in.add(rank, ours, 0, func() { ours.Close() })
	return theirs, nil
}

// EmptyPipe returns a standard input that has ended.
func EmptyPipe() (*os.File, error) {
	ours, theirs, err := inputPipe()
	if err != nil {
		return nil, err
	}
	return theirs, ours.Close()
}

// inputPipe is Pipe for a task's input.
func inputPipe() (ours, theirs *os.File, err error) {
	theirs, ours, err = os.Pipe()
	if err == nil {
		theirs.Fd() // programs expect their streams to block
	}
	return ours, theirs, err
}

// Terminal types the input on a task's terminal, which stays open at its end.
func (in *Input) Terminal(rank int, master *os.File) { in.add(rank, master, typeAhead, func() {}) }

func (in *Input) add(rank int, file *os.File, pause time.Duration, finish func()) {
	r := reader{rank, make(chan []byte, backlog), make(chan struct{})}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.readers = append(in.readers, r)
	go func() {
		defer close(r.gone)
		defer finish()
		text := <-r.texts
		for time.Sleep(pause); len(text) > 0; text = <-r.texts {
			if _, err := file.Write(text); err != nil {
				return
			}
		}
	}()
}

// deliver reports whether any task is left to take more.
func (in *Input) deliver(typed Typed) (wanted bool) {
	in.mutex.Lock()
	readers := in.readers
	in.mutex.Unlock()
	for _, r := range readers {
		if typed.Rank != nil && *typed.Rank != r.rank {
			continue
		}
		select {
		case r.texts <- typed.Text:
			wanted = true
		case <-r.gone:
		}
	}
	return wanted
}

// Feed copies source to the tasks from now on. What is there already has been
// read by the time it returns: scripts that work under Slurm must not come to
// rely on an srun that is too quick to swallow its input.
func (in *Input) Feed(source *os.File) {
	if len(in.readers) == 0 {
		return
	}
	keyboard := NewKeyboard(source)
	next := func() bool {
		text := keyboard.Read()
		return in.deliver(Typed{Text: text}) && len(text) > 0
	}
	if !keyboard.waiting() || next() {
		go func() {
			for next() {
			}
		}()
	}
}
