package remote

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sloop/cmd/internal/cli"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/supervise/standin"
)

// PDSH runs a command on several nodes at once.
var PDSH = &cli.Command{Name: "pdsh", Run: runPDSH}

// fanOut is one run of it.
type fanOut struct {
	*enclosing
	options
	command string

	// mu keeps lines whole, and guards worst.
	mu    sync.Mutex
	worst int
}

func runPDSH(call *cli.Call) int {
	o := options{}
	command := strings.Join(o.parse(call.Args, "wxfRltujFgXM"), " ")
	f := &fanOut{enclosing: findJob(call), options: o, command: command}
	nodes := f.targets()
	if nodes == nil || command == "" || o.any("agFXLVqQh") || o.last('R') == "exec" {
		return becomeReal(call, call.Args)
	}
	const usualFanOut = 32
	width, _ := strconv.Atoi(o.last('f'))
	turns := make(chan struct{}, cmp.Or(max(width, 0), usualFanOut))
	var running sync.WaitGroup
	for rank, n := range nodes {
		turns <- struct{}{}
		running.Go(func() {
			f.runOn(n, rank)
			<-turns
		})
	}
	running.Wait()
	if o.any("Sk") {
		return f.worst
	}
	return 0
}

// targets returns the hosts that are asked for, or nil unless all are nodes of the job.
func (f *fanOut) targets() (nodes []node) {
	if f.enclosing == nil {
		return nil
	}
	lists := f.options['w']
	if file := os.Getenv("WCOLL"); lists == nil && file != "" {
		lists = []string{"^" + file}
	}
	names, excluded := expand(lists), expand(f.options['x'])
	if id := f.last('j'); lists == nil && (id == "" || id == f.ID.String()) {
		names = job.NodeNames(f.Record().Allocation.Shares)
	}
	for _, name := range names {
		n, ours := f.find(f.as(name))
		switch {
		case slices.Contains(excluded, name), slices.Contains(nodes, n):
		case !ours:
			return nil
		default:
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// expand returns the names in host lists, and in the files that a ^ marks. A bad list is one name.
func expand(lists []string) (names []string) {
	for _, list := range lists {
		words := []string{strings.TrimPrefix(list, "ssh:")}
		if file, marked := strings.CutPrefix(list, "^"); marked {
			if text, err := os.ReadFile(file); err == nil {
				words = strings.Fields(string(text))
			}
		}
		for _, word := range words {
			hosts, err := hostlist.Expand(word)
			if err != nil {
				hosts = []string{word}
			}
			names = append(names, hosts...)
		}
	}
	return names
}

func (f *fanOut) runOn(n node, rank int) {
	command := strings.NewReplacer("%%", "%", "%h", n.name, "%u", n.component.User, "%n", strconv.Itoa(rank)).Replace(f.command)
	status, err := f.relay(n, command)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.worst = max(f.worst, status)
	if err != nil {
		f.call.Infof("%s: %v", n.name, err)
	} else if status != 0 {
		f.call.Infof("%s: ssh exited with exit code %d", n.name, status)
	}
}

// relay runs a command, and copies its lines to our own streams.
func (f *fanOut) relay(n node, command string) (int, error) {
	var copying sync.WaitGroup
	defer copying.Wait()
	null, err := os.Open(os.DevNull)
	if err != nil {
		return failure, err
	}
	defer null.Close()
	streams := []*os.File{null}
	for _, own := range []*os.File{os.Stdout, os.Stderr} {
		reader, writer, err := os.Pipe()
		if err != nil {
			return failure, err
		}
		defer writer.Close()
		streams = append(streams, writer)
		copying.Go(func() { f.label(n, reader, own) })
	}
	return f.run(n, standin.UserShell(), command, streams...)
}

func (f *fanOut) label(n node, from io.ReadCloser, to io.Writer) {
	defer from.Close()
	prefix := n.name + ": "
	if f.any("N") {
		prefix = ""
	}
	for lines := bufio.NewReaderSize(from, 64<<10); ; {
		line, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		f.mu.Lock()
		_, _ = io.WriteString(to, prefix+string(line)+"\n") // a reader that has left ends us by SIGPIPE
		f.mu.Unlock()
	}
}
