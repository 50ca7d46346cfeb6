package store

import (
	"io"
)

// spillBytes is how much of a large change is held in memory before it is written.
const spillBytes = 256 << 10

// lineWriter writes one change at an offset of a file.
type lineWriter struct {
	file   io.WriterAt
	offset int64
	buffer []byte
	lines  int
	err    error
	// held is kept back until it is known whether another record follows it.
	held *record
	// payload is where the change's payload went.
	payload extent
}

func (w *lineWriter) add(r *record) {
	w.release(true)
	w.held = r
}

func (w *lineWriter) release(more bool) {
	if w.held == nil || w.err != nil {
		return
	}
	w.held.More = more
	start := len(w.buffer)
	w.buffer = appendLine(w.buffer, nil, w.held)
	if w.held.Payload != nil {
		w.payload = extent{w.offset + int64(start), len(w.buffer) - start}
	}
	w.held = nil
	w.endLine()
	if !more {
		w.spill()
	}
}

// endLine counts the line that was just added to the buffer.
func (w *lineWriter) endLine() {
	w.lines++
	if len(w.buffer) >= spillBytes {
		w.spill()
	}
}

func (w *lineWriter) spill() {
	if w.err == nil && len(w.buffer) > 0 {
		_, w.err = w.file.WriteAt(w.buffer, w.offset)
	}
	w.offset += int64(len(w.buffer))
	w.buffer = w.buffer[:0]
}
