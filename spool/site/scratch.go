package site

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"sloop/spool/layout"
)

// Scripts name their directories after job ids, and every queue counts from 1. So
// each queue has its own scratch. These are under the user's home.
const (
	// firstScratch is that of the first queue to run a job of the user's.
	firstScratch = ".local/share/sloop-scratch"
	// otherScratches holds those of the other queues and of rehearsals, and the link claim.
	otherScratches = ".local/share/sloop-scratches"
	// claim points to the name of the queue that has firstScratch.
	claim = "first"
)

// Queue is what decides where a user's scratch is.
type Queue struct {
	Spool layout.Spool
	// Shared is set for the service.
	Shared bool
	// Rehearsal is the name of the rehearsal that the spool is for, if any.
	Rehearsal string
	Home      string
}

// MakeScratch returns the scratch of this process's user, which it makes if need
// be. Where it can write nowhere, the path names nothing.
func (q Queue) MakeScratch() string {
	if filepath.IsAbs(q.Home) {
		if dir := q.scratchAtHome(); makeWritable(dir) {
			return dir
		}
	}
	// A personal spool lasts longer than what a host cleans by age.
	if dir := string(q.Spool) + "/scratch"; !q.Shared && q.Rehearsal == "" && makeWritable(dir) {
		return dir
	}
	for _, parent := range q.spareScratches() {
		_ = os.Mkdir(parent, 0o700) // it may be there already, and then may be another user's
		if dir := parent + "/" + q.name(); IsOwnDir(parent) && makeWritable(dir) {
			return dir
		}
	}
	return "/proc/sloop-scratch"
}

func (q Queue) scratchAtHome() string {
	others := filepath.Join(q.Home, otherScratches)
	if q.Rehearsal == "" {
		first, err := os.Readlink(others + "/" + claim)
		if err != nil && q.mayClaim() && os.MkdirAll(others, 0o700) == nil {
			_ = os.Symlink(q.name(), others+"/"+claim) // another queue may be quicker
			first, _ = os.Readlink(others + "/" + claim)
		}
		if first == q.name() {
			return filepath.Join(q.Home, firstScratch)
		}
	}
	return others + "/" + q.name()
}

// mayClaim keeps a passing queue from taking the files of the user's usual one.
func (q Queue) mayClaim() bool {
	usual := filepath.Join(q.Home, ".local/state/sloop")
	_, noFiles := os.Stat(filepath.Join(q.Home, firstScratch))
	_, noUsual := os.Stat(usual)
	return noFiles != nil || noUsual != nil || q.Shared || strings.HasPrefix(string(q.Spool), usual+"/")
}

// spareScratches hold the scratches of a user who has no home to write in.
func (q Queue) spareScratches() []string {
	name := "/sloop-scratches-" + strconv.Itoa(os.Geteuid())
	return []string{"/var/tmp" + name, "/tmp" + name, filepath.Dir(string(q.Spool)) + name, "/dev/shm" + name}
}

// name tells the queue from the user's others.
func (q Queue) name() string {
	if q.Rehearsal != "" {
		return q.Rehearsal
	}
	sum := fnv.New32a()
	sum.Write([]byte(q.Spool))
	if q.Shared { // every host's service has the same path, and hosts may share homes
		host, _ := os.Hostname()
		sum.Write([]byte(host))
	}
	return fmt.Sprintf("queue-%08x", sum.Sum32())
}

func makeWritable(dir string) bool {
	writable := func() bool { return unix.Access(dir+"/.", unix.W_OK) == nil }
	return writable() || os.MkdirAll(dir, 0o700) == nil && writable()
}
