package relay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
)

// relay has each task write its text in pieces of random sizes, and returns
// all that arrives through a pipe.
func relay(t *testing.T, out *Output, texts ...[]byte) []byte {
	t.Helper()
	arrivals, exit, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer arrivals.Close()
	out.Tasks, out.Failed = len(texts), func(err error) { t.Error(err) }
	sink := NewSink(exit)
	// The first tasks may fill the pipe before the last is added.
	got := make(chan []byte)
	go func() {
		all, _ := io.ReadAll(arrivals)
		got <- all
	}()
	var tasks sync.WaitGroup
	for rank, text := range texts {
		ours, theirs, err := Pipe()
		if err != nil || out.Add(rank, Stdout, ours, sink) != nil {
			t.Fatal("cannot add a task", err)
		}
		t.Cleanup(func() { ours.Close() })
		tasks.Go(func() {
			defer theirs.Close()
			random := rand.New(rand.NewPCG(1, uint64(rank)))
			for len(text) > 0 {
				n, _ := theirs.Write(text[:min(len(text), 1+random.IntN(1<<random.IntN(18)))])
				text = text[n:]
			}
		})
	}
	go func() {
		tasks.Wait()
		out.Close()
		exit.Close()
	}()
	return <-got
}

func labelled(tasks int) *Output {
	return &Output{Label: func(rank int) string { return Label(rank, tasks) }}
}

func TestBinaryDataArrivesUnchanged(t *testing.T) {
	data := make([]byte, 5<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	if got := relay(t, &Output{}, data); !bytes.Equal(got, data) {
		t.Errorf("%d bytes came out as %d others", len(data), len(got))
	}
}

func TestLinesOfTasksAreNeverMixed(t *testing.T) {
	const tasks, lines = 12, 3000
	texts := make([][]byte, tasks)
	for rank := range texts {
		texts[rank] = bytes.Repeat(fmt.Appendf(nil, "%s\n", strings.Repeat(string(rune('a'+rank)), 40)), lines)
	}
	counts := map[string]int{}
	for line := range strings.Lines(string(relay(t, labelled(tasks), texts...))) {
		counts[line]++
	}
	for rank, text := range texts {
		if line := Label(rank, tasks) + string(text[:41]); counts[line] != lines {
			t.Errorf("%q came %d times, want %d", line, counts[line], lines)
		}
	}
}

func TestLongLinesAreLabelledInPieces(t *testing.T) {
	piece := strings.Repeat("x", lineBytes)
	got := relay(t, labelled(1), []byte(piece+piece+"rest"))
	if want := "0: " + piece + "\n0: " + piece + "\n0: rest\n"; string(got) != want {
		t.Errorf("got %q", got)
	}
}

func TestATaskThatLeavesDoesNotHoldUpInput(t *testing.T) {
	var in Input
	quitter, _ := in.Pipe(0)
	reader, _ := in.Pipe(1)
	defer reader.Close()
	source, feed, _ := os.Pipe()
	defer source.Close()
	in.Feed(source)
	quitter.Close()
	const size = 2 * backlog * readBytes
	go func() {
		defer feed.Close()
		_, _ = feed.Write(make([]byte, size))
	}()
	if n, err := io.Copy(io.Discard, reader); n != size {
		t.Errorf("read %d bytes of %d: %v", n, size, err)
	}
}

// A slow reader takes a page at a time, so the last megabyte needs many turns.
func TestNothingIsLostAtTheEndToASlowReader(t *testing.T) {
	arrivals, exit, _ := os.Pipe()
	defer arrivals.Close()
	ours, theirs, _ := Pipe()
	defer ours.Close()
	out := &Output{Tasks: 1, Failed: func(err error) { t.Error(err) }}
	if err := out.Add(0, Stdout, ours, NewSink(exit)); err != nil {
		t.Fatal(err)
	}
	const size = 4 << 20
	go func() {
		_, _ = theirs.Write(make([]byte, size))
		theirs.Close()
		out.Close()
		exit.Close()
	}()
	total, piece := 0, make([]byte, 16)
	for n := 1; n > 0; total += n {
		n, _ = arrivals.Read(piece)
	}
	if total != size {
		t.Errorf("%d bytes of %d arrived", total, size)
	}
}

func TestLongLinesOfTasksAreNeverMixed(t *testing.T) {
	for _, length := range []int{2000, 100_000} {
		lines := 2_000_000 / length
		one, other := strings.Repeat("a", length)+"\n", strings.Repeat("b", length)+"\n"
		got := relay(t, &Output{}, bytes.Repeat([]byte(one), lines), bytes.Repeat([]byte(other), lines))
		counts := map[string]int{}
		for line := range strings.Lines(string(got)) {
			counts[line]++
		}
		if counts[one] != lines || counts[other] != lines {
			t.Errorf("of %d lines of %d bytes each, %d and %d are whole", lines, length, counts[one], counts[other])
		}
	}
}

func TestAProgressBarDoesNotWaitForItsNewline(t *testing.T) {
	arrivals, exit, _ := os.Pipe()
	defer arrivals.Close()
	defer exit.Close()
	ours, theirs, _ := Pipe()
	defer ours.Close()
	defer theirs.Close()
	out := &Output{Tasks: 2, Failed: func(err error) { t.Error(err) }}
	bar := bytes.Repeat([]byte("\r42%"), lineBytes)
	_, err := theirs.Write(bar)
	if err := errors.Join(err, out.Add(0, Stdout, ours, NewSink(exit)), arrivals.SetDeadline(time.Now().Add(time.Minute))); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadFull(arrivals, bar); err != nil {
		t.Error(err)
	}
}

func TestTwoStepsThatShareAFileLoseNothing(t *testing.T) {
	const size = 16 << 20
	file, err := os.Create(t.TempDir() + "/out")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var steps sync.WaitGroup
	for range 2 {
		steps.Go(func() {
			ours, theirs, _ := Pipe()
			defer ours.Close()
			out := &Output{Tasks: 1, Failed: func(err error) { t.Error(err) }}
			err := out.Add(0, Stdout, ours, NewSink(file))
			_, writeErr := theirs.Write(make([]byte, size))
			if err := errors.Join(err, writeErr, theirs.Close()); err != nil || out.Close() {
				t.Errorf("output was lost: %v", err)
			}
		})
	}
	steps.Wait()
	if info, _ := file.Stat(); info.Size() != 2*size {
		t.Errorf("%d bytes of %d arrived", info.Size(), 2*size)
	}
}
