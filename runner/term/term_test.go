package term

import (
	"io"
	"testing"
	"time"
)

func TestAPlainTerminalChangesNoByte(t *testing.T) {
	pair, err := OpenPlain()
	if err != nil {
		t.Fatal(err)
	}
	defer pair.Master.Close()
	defer pair.Slave.Close()
	const text = "a\nb\r\n\t\x03"
	got := make([]byte, len(text))
	if _, err := pair.Slave.WriteString(text); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadFull(pair.Master, got); err != nil || string(got) != text {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTheMasterTakesDeadlinesAfterAResize(t *testing.T) {
	pair, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	defer pair.Master.Close()
	defer pair.Slave.Close()
	want := Size{Rows: 30, Columns: 100}
	if err := pair.Resize(want); err != nil {
		t.Fatal(err)
	}
	if got, err := Console(pair.Slave.Fd()).Size(); got != want {
		t.Errorf("the size is %v (%v), want %v", got, err, want)
	}
	if err := pair.Master.SetReadDeadline(time.Now().Add(time.Millisecond)); err != nil {
		t.Fatal(err)
	}
	if _, err := pair.Master.Read(make([]byte, 1)); err == nil {
		t.Error("read what no one wrote")
	}
}
