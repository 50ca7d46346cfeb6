package srun

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"sloop/cmd/internal/broadcast"
	"sloop/compat/message"
	"sloop/compat/multiprog"
	"sloop/compat/option"
	"sloop/compat/steplog"
	"sloop/spool/supervise/standin"
)

// settleCommands gives each task its command, and a directory to run it in.
func (s *step) settleCommands() error {
	for _, p := range s.parts {
		if err := enterable(s.reach(p.dir, p.tasks[0])); err != nil {
			s.logChdirFailure(p, err)
			p.dir = steplog.FallbackDir
		}
		commands, err := p.commands()
		if err != nil {
			return err
		}
		paths, copies := map[string]string{}, map[string]bool{}
		for i, t := range p.tasks {
			t.argv = commands[i]
			if p.Given("bcast") {
				if err := s.broadcast(t, copies); err != nil {
					return err
				}
			}
			if paths[t.argv[0]] == "" {
				paths[t.argv[0]] = s.locate(t, t.argv[0])
			}
			t.path = paths[t.argv[0]]
		}
	}
	return nil
}

// logChdirFailure speaks, as Slurm does, once for each node and once for each task on it.
func (s *step) logChdirFailure(p *part, err error) {
	line := daemonError(steplog.ChdirFailure(p.dir, err))
	group(p.tasks, nodeOf, func(_ string, ranks []uint32) {
		for range len(ranks) + 1 {
			s.log(p.tasks[ranks[0]], line)
		}
	})
}

// reach returns the path by which srun reads what a task calls path.
func (s *step) reach(path string, t *task) string {
	return s.job.Places.ReachInput(path, t.node)
}

func (s *step) locate(t *task, name string) string {
	return locateWith(func(path string) bool { return !standin.IsFunction(path) && executable(s.reach(path, t)) }, name, t.part.dir, t.part.env.Get("PATH"))
}

// commands returns that of each of the part's tasks.
func (p *part) commands() ([][]string, error) {
	if !p.MultiProg {
		return slices.Repeat([][]string{p.Operands}, len(p.tasks)), nil
	}
	file, err := readMultiProg(p.Options)
	if err != nil {
		return nil, err
	}
	commands, err := file.Commands(len(p.tasks))
	for i := range commands {
		commands[i] = append(commands[i], p.Operands[1:]...)
	}
	return commands, err
}

func readMultiProg(o *option.Options) (*multiprog.File, error) {
	name := o.Operands[0]
	file, err := os.Open(name)
	if err != nil {
		return nil, failuref("Could not open multi_prog config file %s", name)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, multiprog.MaxBytes+1))
	if err != nil {
		return nil, failuref("Error reading multi_prog config file %s", name)
	}
	return multiprog.Parse(name, string(text))
}

// broadcast has a task run a copy of its program, and makes the copy unless it is among made.
func (s *step) broadcast(t *task, made map[string]bool) error {
	p := t.part
	copyPath := p.Text("bcast")
	if !strings.HasPrefix(copyPath, "/") { // Slurm passes over a relative path
		copyPath = p.dir + "/"
	}
	if strings.HasSuffix(copyPath, "/") {
		copyPath += fmt.Sprintf("slurm_bcast_%d.%s_%s", p.record.ID, s.id, t.node)
	}
	source := locate(t.argv[0], s.caller.Dir, os.Getenv("PATH"))
	t.argv = append([]string{copyPath}, t.argv[1:]...)
	destination := s.job.Places.Reach(copyPath, t.node)
	if made[destination] {
		return nil
	}
	made[destination] = true
	copier := broadcast.Options{Force: true}
	err := copier.CopyPath(source, destination)
	if err == nil && p.Given("send-libs") && !strings.HasPrefix(strings.ToLower(p.Text("send-libs")), "n") {
		err = copier.CopyLibraries(source, destination, cmp.Or(p.Text("bcast-exclude"), broadcast.SystemLibraries))
		if dir, others := copyPath+broadcast.LibrariesSuffix, p.env.Get("LD_LIBRARY_PATH"); !strings.HasPrefix(others+":", dir+":") {
			p.env.Set("LD_LIBRARY_PATH", strings.TrimSuffix(dir+":"+others, ":"))
		}
	}
	if err != nil && !errors.Is(err, broadcast.ErrSameFile) {
		s.call.Errorf("REQUEST_FILE_BCAST(%s): %s", t.node, message.Strerror(err))
		return fatal("Failed to broadcast '%s'. Step launch aborted.", source)
	}
	return nil
}
