package relay

import (
	"bytes"
	"errors"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	readBytes = 64 << 10
	// longestLine is the most of a line that waits for its end, and linePatience
	// how long more than lineBytes of it does: it may be a progress bar.
	longestLine  = 256 << 10
	linePatience = time.Second
	// bulkBytes is the size that a pipe grows to once it carries bulk data.
	bulkBytes = 1 << 20
	// drainBytes is more than a pipe holds. It ends the draining of a stream that
	// something the task left behind keeps filling.
	drainBytes = 4 * bulkBytes
)

// Stream is one of a task's two outputs.
type Stream uint8

// The streams.
const (
	Stdout Stream = iota
	Stderr
)

// Output relays what the tasks of a step write. Set its fields before use.
type Output struct {
	Tasks int
	// Label, unless it is nil, returns what goes before each line of a task, or "".
	Label func(rank int) string
	// Unbuffered passes on parts of lines.
	Unbuffered bool
	// Failed is called once for each sink that cannot be written.
	Failed func(error)

	// mutex is held from a read to the end of its write, so one buffer serves all.
	mutex    sync.Mutex
	buffer   []byte
	sources  map[int]*[2]*source
	audience audience
	lost     bool
}

// source is one stream of one task.
type source struct {
	rank   int
	stream Stream
	label  string
	fd     int
	sink   *Sink
	// partial is the beginning of a line.
	partial []byte
	// overdue, while partial is long, writes it if its end does not come.
	overdue *time.Timer
	mode    mode
	// copied counts the bytes taken from fd.
	copied int64
}

// mode is how a source is being copied.
type mode uint8

const (
	// byLines reads, and looks out for bulk data.
	byLines mode = iota
	// spliced moves pages from the pipe to the sink unseen.
	spliced
	// unspliceable reads, as the sink takes no pages.
	unspliceable
	ended
)

// Add relays what arrives on file, which must not block, to sink. The caller
// keeps file open for as long as the step runs.
func (o *Output) Add(rank int, stream Stream, file *os.File, sink *Sink) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	s := &source{rank: rank, stream: stream, label: o.label(rank), fd: descriptor(file), sink: sink}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.sources == nil {
		o.sources = map[int]*[2]*source{}
	}
	if o.sources[rank] == nil {
		o.sources[rank] = new([2]*source)
	}
	o.sources[rank][stream] = s
	go raw.Read(func(uintptr) bool { return o.follow(s) }) //nolint:errcheck // it fails only once file is closed
	return nil
}

func (o *Output) label(rank int) string {
	if o.Label == nil {
		return ""
	}
	return o.Label(rank)
}

// follow copies until s has nothing more for now, and reports whether it has ended.
func (o *Output) follow(s *source) (over bool) {
	for more := true; more; {
		o.mutex.Lock()
		if s.stream == Stderr {
			// What a task printed before it complained should come out first.
			o.drain(o.sources[s.rank][Stdout])
		}
		more, over = o.copy(s), s.mode == ended
		o.mutex.Unlock()
	}
	return over
}

func (o *Output) drain(s *source) {
	if s == nil {
		return
	}
	for limit := s.copied + drainBytes; s.copied < limit && o.copy(s); {
	}
}

// Drain relays all that a task has written so far.
func (o *Output) Drain(rank int) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if pair := o.sources[rank]; pair != nil {
		o.drain(pair[Stdout])
		o.drain(pair[Stderr])
	}
}

// Close relays what is left, and parts from every sattach. It reports whether
// any output was lost, other than to a reader that had left.
func (o *Output) Close() (lost bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for rank := range o.Tasks {
		if pair := o.sources[rank]; pair != nil {
			for _, s := range pair {
				o.drain(s)
				o.end(s)
			}
		}
	}
	o.audience.dismiss()
	return o.lost
}

// Say writes a line to sink as if the task had written it to its stderr.
func (o *Output) Say(rank int, sink *Sink, line string) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.emit(&source{rank: rank, stream: Stderr, label: o.label(rank), sink: sink}, []byte(line+"\n"))
}

// copy relays one read's worth, and reports whether there may be more.
func (o *Output) copy(s *source) bool {
	if s.mode == ended {
		return false
	}
	if s.mode == spliced && o.audience.empty() {
		return o.move(s)
	}
	if size := len(s.partial) + readBytes; len(o.buffer) < size {
		o.buffer = make([]byte, size+len(s.partial))
	}
	held := copy(o.buffer, s.partial)
	n, err := unix.Read(s.fd, o.buffer[held:held+readBytes])
	switch {
	case errors.Is(err, unix.EINTR):
		return true
	case errors.Is(err, unix.EAGAIN):
		return false
	case n <= 0: // a terminal ends with EIO
		o.end(s)
		return false
	}
	s.copied += int64(n)
	text := o.buffer[:held+n]
	whole := o.whole(s, text)
	if s.mode == byLines && o.Tasks == 1 && s.label == "" && n >= atomicBytes && bytes.IndexByte(text, 0) >= 0 {
		// Binary data has no lines to keep whole.
		s.mode, whole = spliced, len(text)
		if s.sink.seekable {
			// splice does not lock a file's offset, so two sruns would write over each other.
			s.mode = unspliceable
		}
		growPipes(s.fd, s.sink.fd)
	}
	o.emit(s, text[:whole])
	s.partial = append(s.partial[:0], text[whole:]...)
	o.limitWait(s, whole > 0)
	return true
}

// limitWait bounds the time for which a long part of a line is held back.
func (o *Output) limitWait(s *source, newLine bool) {
	if s.overdue != nil && newLine {
		s.overdue.Stop()
		s.overdue = nil
	}
	// Among several tasks, only a progress bar is worth a broken line.
	if s.overdue != nil || len(s.partial) < lineBytes || o.Tasks > 1 && bytes.IndexByte(s.partial, '\r') < 0 {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(linePatience, func() {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		// The end may have come while a slow reader held the output up.
		if s.overdue == timer {
			o.drain(s)
		}
		if s.overdue == timer {
			o.emit(s, s.partial)
			s.partial, s.overdue = nil, nil
		}
	})
	s.overdue = timer
}

// whole is how much of text need not wait for the rest of its line.
func (o *Output) whole(s *source, text []byte) int {
	lines := bytes.LastIndexByte(text, '\n') + 1
	rest := len(text) - lines
	switch {
	case o.Unbuffered || s.mode != byLines:
		return len(text)
	case rest < lineBytes:
		return lines
	case s.label != "":
		return len(text) - rest%lineBytes
	case rest < longestLine:
		return lines
	}
	return len(text)
}

// move is copy for bulk data.
func (o *Output) move(s *source) bool {
	n, err := splice(s.fd, s.sink.fd)
	switch {
	case errors.Is(err, unix.EAGAIN):
		return ready(s.fd, unix.POLLIN, now) && ready(s.sink.fd, unix.POLLOUT, forever)
	case err != nil: // if the sink is at fault, a write will say so
		s.mode = unspliceable
	case n == 0:
		o.end(s)
	default:
		s.copied += int64(n)
	}
	return s.mode != ended
}

func (o *Output) end(s *source) {
	if s != nil && s.mode != ended {
		o.emit(s, s.partial)
		s.partial, s.mode = nil, ended
	}
}

func (o *Output) emit(s *source, text []byte) {
	if len(text) == 0 {
		return
	}
	if err := s.sink.Print(s.label, text); err != nil {
		o.lost = o.lost || !errors.Is(err, unix.EPIPE)
		o.Failed(err)
	}
	o.audience.tell(News{Rank: s.rank, Stream: s.stream, Text: text})
}
