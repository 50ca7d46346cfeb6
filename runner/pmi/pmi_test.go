package pmi

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
)

func TestMapping(t *testing.T) {
	for want, nodes := range map[string][]int{
		"(vector,(0,1,3))":         {0, 0, 0},
		"(vector,(0,2,2))":         {0, 0, 1, 1},
		"(vector,(0,1,2),(1,1,1))": {0, 0, 1},
		"(vector,(0,2,1),(0,2,1))": {0, 1, 0, 1},
	} {
		if got := mapping(nodes); got != want {
			t.Errorf("mapping(%v) = %s, want %s", nodes, got, want)
		}
	}
}

type client struct {
	*os.File
	in *bufio.Reader
}

func connect(t *testing.T, w *World, rank int) client {
	link, err := w.Connect(rank, func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { link.Close() })
	return client{link, bufio.NewReader(link)}
}

func (c client) expect(t *testing.T, want string) {
	t.Helper()
	if got, err := c.in.ReadString('\n'); got != want+"\n" {
		t.Fatalf("got %q (%v), want %q", got, err, want)
	}
}

func TestBarrierPublishesValues(t *testing.T) {
	w := NewWorld("1.0", []int{0, 0}, nil)
	a, b := connect(t, w, 0), connect(t, w, 1)
	fmt.Fprint(b, "cmd=barrier_in\ncmd=get kvsname=1.0 key=k\n")
	fmt.Fprint(a, "cmd=put kvsname=1.0 key=k value=two words=2\ncmd=barrier_in\n")
	b.expect(t, "cmd=barrier_out rc=0")
	b.expect(t, "cmd=get_result rc=0 value=two words=2")
}

func TestBarrierFailsOnceARankIsGone(t *testing.T) {
	w := NewWorld("1.0", []int{0, 0}, nil)
	a, b := connect(t, w, 0), connect(t, w, 1)
	fmt.Fprint(a, "cmd=barrier_in\n")
	b.Close()
	a.expect(t, "cmd=barrier_out rc=1")
}

func TestSemicolonsInValuesSurvive(t *testing.T) {
	var script, replies strings.Builder
	script.WriteString("cmd=init pmi_version=2 pmi_subversion=0\n")
	for _, body := range []string{"cmd=kvs-put;key=k;value=a;;b;", "cmd=kvs-get;key=k;"} {
		fmt.Fprintf(&script, "%-6d%s", len(body), body)
	}
	err := NewWorld("1.0", []int{0}, nil).Serve(0, duplex{strings.NewReader(script.String()), &replies})
	if err != nil || !strings.HasSuffix(replies.String(), "found=TRUE;value=a;;b;") {
		t.Errorf("got %q, %v", replies.String(), err)
	}
}

type duplex struct {
	io.Reader
	io.Writer
}

func FuzzServe(f *testing.F) {
	f.Add("cmd=init pmi_version=1\ncmd=barrier_in\ncmd=abort\n")
	f.Add("cmd=init pmi_version=2\n14    cmd=kvs-fence;")
	f.Fuzz(func(t *testing.T, script string) {
		w := NewWorld("1.0", []int{0}, func(int, string) {})
		w.leave() // so that nothing waits
		var replies strings.Builder
		_ = w.Serve(0, duplex{strings.NewReader(script), &replies})
		if replies.Len() > 0 && !strings.HasPrefix(replies.String(), "cmd=") {
			t.Errorf("answered %q", replies.String())
		}
	})
}
