// Package pmi serves the Process Management Interface, versions 1 and 2, through
// which the ranks of an MPI program find each other. Each rank inherits one end
// of a socket pair, and says in its first line which version it speaks.
package pmi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The limits that ranks are told of.
const (
	maxNameBytes  = 256
	maxKeyBytes   = 64
	maxValueBytes = 1024
)

const mappingKey = "PMI_process_mapping"

// World is the ranks of one program, and what they have told each other.
type World struct {
	name  string
	nodes []int
	abort func(rank int, message string)

	mutex      sync.Mutex
	changed    sync.Cond
	values     map[string]string
	nodeValues map[nodeKey]string
	services   map[string]string
	// arrived counts the ranks in the barrier, and round the barriers that are over.
	arrived, round int
	// broken is set once a rank is gone, after which no barrier can complete.
	broken bool
}

type nodeKey struct {
	node int
	key  string
}

// NewWorld returns a world in which rank r is on the node numbered nodes[r].
// It calls abort when a rank asks for the end of them all.
func NewWorld(name string, nodes []int, abort func(rank int, message string)) *World {
	w := &World{
		name: name, nodes: nodes, abort: abort,
		values:     map[string]string{mappingKey: mapping(nodes)},
		nodeValues: map[nodeKey]string{},
		services:   map[string]string{},
	}
	w.changed.L = &w.mutex
	return w
}

// Environment returns the variables that lead a rank to its socket, descriptor fd.
func (w *World) Environment(rank, fd int) []string {
	return []string{
		"PMI_FD=" + strconv.Itoa(fd),
		"PMI_JOBID=" + w.name,
		"PMI_RANK=" + strconv.Itoa(rank),
		"PMI_SIZE=" + strconv.Itoa(len(w.nodes)),
	}
}

// mapping describes where the ranks are, as blocks of (first node, number of
// nodes, ranks on each).
func mapping(nodes []int) string {
	type block struct{ first, nodes, ranks int }
	var blocks []block
	for len(nodes) > 0 {
		node := nodes[0]
		ranks := slices.IndexFunc(nodes, func(other int) bool { return other != node })
		if ranks < 0 {
			ranks = len(nodes)
		}
		nodes = nodes[ranks:]
		if last := len(blocks) - 1; last >= 0 && blocks[last].ranks == ranks && blocks[last].first+blocks[last].nodes == node {
			blocks[last].nodes++
		} else {
			blocks = append(blocks, block{node, 1, ranks})
		}
	}
	var text strings.Builder
	text.WriteString("(vector")
	for _, b := range blocks {
		fmt.Fprintf(&text, ",(%d,%d,%d)", b.first, b.nodes, b.ranks)
	}
	return text.String() + ")"
}

func store[K comparable](w *World, space map[K]string, key K, value string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	space[key] = value
	w.changed.Broadcast()
}

// load reads a value. With wait, it waits for one for as long as every rank lives.
func load[K comparable](w *World, space map[K]string, key K, wait bool) (string, bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for {
		if value, found := space[key]; found || !wait || w.broken {
			return value, found
		}
		w.changed.Wait()
	}
}

func (w *World) unpublish(service string) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	_, found := w.services[service]
	delete(w.services, service)
	return found
}

// barrier waits for all the ranks, and reports false if one of them is gone.
func (w *World) barrier() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	round := w.round
	w.arrived++
	if w.arrived == len(w.nodes) && !w.broken {
		w.arrived, w.round = 0, round+1
		w.changed.Broadcast()
	}
	for w.round == round && !w.broken {
		w.changed.Wait()
	}
	return w.round != round
}

// leave records that a rank has gone without finalizing.
func (w *World) leave() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.broken = true
	w.changed.Broadcast()
}
