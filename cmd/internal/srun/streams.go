package srun

import (
	"os"

	"sloop/cmd/internal/relay"
	"sloop/runner/term"
)

// openInput opens what the tasks read together.
func (s *step) openInput() (err error) {
	first := s.tasks[0]
	s.source = os.Stdin
	if r := parseRoute(first.part.Stdin, len(s.tasks)); r.kind == oneFile {
		s.source, err = os.Open(s.pathOf(r, first))
		if err != nil {
			return openFailure(r, first, "stdin", err)
		}
	}
	given, err := s.source.Stat()
	if null, _ := s.null.file.Stat(); err != nil || os.SameFile(given, null) {
		s.source = nil
	}
	return nil
}

// connect returns a task's three standard streams, and those of them that
// srun must close once it has handed them over.
func (s *step) connect(t *task) (streams, handed []*os.File, err error) {
	if s.terminal != nil {
		return s.connectTerminal(t)
	}
	stdin, err := s.inputOf(t)
	if err != nil {
		return nil, nil, err
	}
	streams = append(streams, stdin)
	if stdin != s.null.file {
		handed = append(handed, stdin)
	}
	for stream, outlet := range t.outlets {
		file := outlet.file
		if !outlet.direct {
			file, err = s.relayed(t, relay.Stream(stream))
			if err != nil {
				return nil, nil, err
			}
			handed = append(handed, file)
		}
		streams = append(streams, file)
	}
	return streams, handed, nil
}

func (s *step) inputOf(t *task) (*os.File, error) {
	r := parseRoute(t.part.Stdin, len(s.tasks))
	switch {
	case r.kind == ownFiles:
		file, err := os.Open(s.pathOf(r, t))
		if err != nil {
			return nil, openFailure(r, t, "stdin", err)
		}
		return file, nil
	case r.leavesOut(t):
		return s.null.file, nil
	case s.source == nil:
		return relay.EmptyPipe()
	}
	return s.in.Pipe(t.rank)
}

// relayed returns the task's end of a stream that srun copies to its outlet.
func (s *step) relayed(t *task, stream relay.Stream) (theirs *os.File, err error) {
	var ours *os.File
	if s.out.Unbuffered && stream == relay.Stdout {
		// The C library does not hold back what it writes to a terminal.
		var pair term.Pair
		pair, err = term.OpenPlain()
		ours, theirs = pair.Master, pair.Slave
	} else {
		ours, theirs, err = relay.Pipe()
	}
	if err != nil {
		return nil, err
	}
	return theirs, s.out.Add(t.rank, stream, ours, t.outlets[stream].sink)
}
