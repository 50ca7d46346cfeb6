package supervise

import (
	"errors"
	"strings"
	"testing"

	"sloop/compat/job"
	"sloop/spool/wire"
)

const someOwner, someStranger job.UID = 54321, 54322

func TestLedgerBoundsAllOfAUsersConnectionsTogether(t *testing.T) {
	var l ledger
	l.setOwner(someOwner)
	first, second := l.open(&wire.Conn{}, someOwner), l.open(&wire.Conn{}, someOwner)
	expect := func(what string, err, want error) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", what, err, want)
		}
	}
	expect("a stranger's share", l.open(&wire.Conn{}, someStranger).charge(strangerBytes), nil)
	expect("the owner's share", first.charge(ownerBytes), nil)
	expect("more, on another connection", second.charge(1), errOverdrawn)
	first.settle()
	expect("more, on one that is closed", first.charge(1), errOverdrawn)
	expect("the share that it gave back", second.charge(ownerBytes), nil)
}

func TestLedgerRefusesAMessageBeforeItIsWhole(t *testing.T) {
	conn, file, err := wire.Pair()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	go func() {
		defer file.Close()
		const header = "\x01\x00\x00\x00\x00"
		_, _ = file.WriteString(header + strings.Repeat(" ", 2*strangerBytes)) // it is hung up on
	}()
	new(ledger).open(conn, someStranger)
	if err := wire.Receive(conn, &wire.Visit{}); !errors.Is(err, errOverdrawn) {
		t.Errorf("got %v, want %v", err, errOverdrawn)
	}
}
