package wire

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sloop/compat/job"
	"sloop/spool/codec"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pair(t testing.TB) (a, b *Conn) {
	a, file, err := Pair()
	check(t, err)
	b, err = ConnOf(file)
	check(t, err)
	t.Cleanup(func() { a.Close(); b.Close() })
	return a, b
}

func TestDescriptorsArriveWithTheirOwnMessage(t *testing.T) {
	a, b := pair(t)
	b.AcceptFiles()
	read, write, err := os.Pipe()
	check(t, err)
	defer read.Close()
	messages := []string{"first", strings.Repeat("long", 200_000), "last"}
	go func() {
		defer a.Close()
		defer write.Close()
		if err := errors.Join(Queue(a, &messages[0]), Send(a, &messages[1], write), Send(a, &messages[2])); err != nil {
			t.Error(err)
		}
	}()
	for i, want := range messages {
		var got string
		files, err := ReceiveFiles(b, &got)
		check(t, err)
		if got != want || len(files) != i%2 {
			t.Fatalf("message %d has %d bytes and %d descriptors", i, len(got), len(files))
		}
		for _, file := range files {
			_, err := file.WriteString("through")
			check(t, errors.Join(err, file.Close()))
		}
	}
	if text, _ := io.ReadAll(read); string(text) != "through" {
		t.Errorf("the pipe carried %q", text)
	}
	if err := Receive(b, &None{}); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
}

func TestOversizedFrameIsRefusedUnread(t *testing.T) {
	a, b := pair(t)
	b.Limit = 100
	_, err := a.Write([]byte{0x7f, 0, 0, 0, 0})
	check(t, err)
	if !errors.Is(Receive(b, &None{}), ErrTooLarge) {
		t.Fatal("the frame was not refused")
	}
}

func TestLongSocketPath(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("deep/", 40))
	check(t, os.MkdirAll(dir, 0o700))
	listener, err := Listen(dir+"/socket", 0o600)
	check(t, err)
	defer listener.Close()
	conn, err := Dial(dir + "/socket")
	check(t, err)
	defer conn.Close()
	if peer, err := conn.Peer(); err != nil || peer.PID != os.Getpid() || int(peer.UID) != os.Geteuid() {
		t.Fatalf("the peer is %+v, %v", peer, err)
	}
}

// FuzzFrames sends any bytes as a submission. One that passes Validate must be
// safe to walk, and to store.
func FuzzFrames(f *testing.F) {
	for _, submission := range []Submission{
		{Components: []job.Request{{Kind: job.Srun, Resources: job.Resources{Tasks: 2}}}},
		{Components: []job.Request{{Array: &job.Array{Tasks: job.Single(3)}}}, Payload: &job.Payload{Script: []byte("#!")}},
	} {
		body := codec.Append(nil, &submission)
		f.Add(append([]byte{0, 0, byte(len(body) >> 8), byte(len(body)), 0}, body...))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		a, b := pair(t)
		go func() {
			defer a.Close()
			_, _ = a.Write(frame) // the reader may have had enough
		}()
		var submission Submission
		if Receive(b, &submission) != nil || submission.Validate() != nil {
			return
		}
		for _, request := range submission.Components {
			if array := request.Array; array != nil && (array.Tasks.Len() < 1 || !array.Tasks.Contains(array.Tasks.Last())) {
				t.Fatalf("the array %v passed", array.Tasks)
			}
		}
		check(t, codec.Decode(codec.Append(nil, &submission), &submission))
	})
}

func TestInputIsSeenWithoutBeingRead(t *testing.T) {
	a, b := pair(t)
	if b.HasInput() {
		t.Fatal("a new connection has input")
	}
	check(t, errors.Join(Queue(a, new("first")), Send(a, new("second"))))
	b.AwaitInput()
	for _, want := range []string{"first", "second"} {
		var got string
		if !b.HasInput() || Receive(b, &got) != nil || got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	if b.HasInput() {
		t.Fatal("input is left")
	}
	check(t, a.Close())
	b.AwaitInput()
	if !b.HasInput() {
		t.Fatal("the end of the connection goes unnoticed")
	}
}
