package srun

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/relay"
	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/compat/release"
	"sloop/spool/oldlog"
	"sloop/spool/wire"
)

// route is the meaning of a value of --input, --output or --error.
type route struct {
	kind    routeKind
	rank    int
	pattern string
}

type routeKind uint8

const (
	// everyTask and oneTask use srun's own stream.
	everyTask routeKind = iota
	oneTask
	noTask
	// oneFile is named from srun's directory, and ownFiles from the tasks'.
	oneFile
	ownFiles
)

func parseRoute(text string, tasks int) route {
	rank, err := strconv.ParseUint(text, 10, 31)
	switch {
	case text == "" || text == "-" || strings.EqualFold(text, "all"):
		return route{kind: everyTask}
	case text == filename.Null || strings.EqualFold(text, "none"):
		return route{kind: noTask}
	case err == nil && int(rank) < tasks:
		return route{kind: oneTask, rank: int(rank)}
	case filename.PerTask(text):
		return route{kind: ownFiles, pattern: text}
	}
	return route{kind: oneFile, pattern: text}
}

// leavesOut reports whether t has no part in the stream.
func (r route) leavesOut(t *task) bool {
	return r.kind == noTask || r.kind == oneTask && r.rank != t.rank
}

func (s *step) pathOf(r route, t *task) string {
	subject := filename.Subject{Job: t.part.record, Step: s.id, Node: t.node, NodeIndex: t.place.Node, Rank: t.rank}
	if r.kind == oneFile {
		return s.job.Places.Maps.ResolveOutput(subject.Expand(r.pattern))
	}
	return s.job.Places.Reach(filename.Under(t.part.dir, subject.Expand(r.pattern)), t.node)
}

// outlet is where a stream of a task ends up.
type outlet struct {
	file *os.File
	sink *relay.Sink
	// direct hands the file itself to the task, as no one else writes to it.
	direct bool
}

func newOutlet(file *os.File, direct bool) *outlet { return &outlet{file, relay.NewSink(file), direct} }

// openOutlets opens all the output files, before any task has started.
func (s *step) openOutlets() error {
	null, err := os.OpenFile(filename.Null, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	s.null = newOutlet(null, true)
	own := [...]*outlet{relay.Stdout: newOutlet(os.Stdout, false), relay.Stderr: newOutlet(os.Stderr, false)}
	opened := map[string]*outlet{}
	for _, t := range s.tasks {
		for stream, text := range [...]string{relay.Stdout: t.part.Stdout, relay.Stderr: cmp.Or(t.part.Stderr, t.part.Stdout)} {
			switch r := parseRoute(text, len(s.tasks)); {
			case r.leavesOut(t):
				t.outlets[stream] = s.null
			case r.kind == oneTask && t.part.Stderr == "":
				t.outlets[stream] = own[relay.Stdout]
			case r.pattern == "":
				t.outlets[stream] = own[stream]
			default:
				t.outlets[stream], err = s.openOutlet(r, t, opened)
				if err != nil {
					return openFailure(r, t, [...]string{"stdout", "stderr"}[stream], err)
				}
			}
		}
	}
	return nil
}

func (s *step) openOutlet(r route, t *task, opened map[string]*outlet) (*outlet, error) {
	path := s.pathOf(r, t)
	if known := opened[path]; known != nil {
		known.direct = known.direct && known == t.outlets[relay.Stdout]
		return known, nil
	}
	mode := t.part.OpenMode
	if mode != job.OpenAppend && !oldlog.Open(s.client.Spool).Spare(path) {
		mode = job.OpenAppend
	}
	file, err := create(path, mode)
	if err != nil && s.job.Setting.Open && !wire.IsStrict(os.Getenv(wire.StrictVariable)) {
		spare := fmt.Sprintf("slurm-%d-%s", t.part.record.ID, filepath.Base(path))
		s.call.Infof("cannot create %s (%s), so the output goes to %s", path, message.Strerror(err), spare)
		file, err = create(spare, job.OpenAppend)
	}
	if err != nil {
		return nil, err
	}
	file.Fd() // a task that is handed it expects it to block
	opened[path] = newOutlet(file, r.kind == ownFiles && s.label(t.rank) == "")
	return opened[path], nil
}

// create opens a file for output, and makes the directories that it lacks.
func create(path string, mode job.OpenMode) (*os.File, error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if mode != job.OpenAppend {
		flags |= os.O_TRUNC
	}
	file, err := os.OpenFile(path, flags, 0o666)
	if errors.Is(err, os.ErrNotExist) && cli.SlurmVersion().Has(release.MakesLogDirectories) && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		return os.OpenFile(path, flags, 0o666)
	}
	return file, err
}

func openFailure(r route, t *task, stream string, err error) error {
	if r.kind == ownFiles {
		return fmt.Errorf("task %d launch failed: Slurmd could not connect IO", t.rank)
	}
	return failuref("Could not open %s file: %s", stream, message.Strerror(err))
}
