// Package watch gathers what goes wrong inside a job. The job's shells and Slurm
// commands write events to one file, which is judged when the job has ended.
package watch

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"sloop/compat/finding"
	"sloop/compat/job"
	"sloop/compat/script"
	"sloop/compat/sitepath"
	"sloop/runner/tree"
	"sloop/spool/layout"
	"sloop/spool/site"
)

// The variables of a watched process.
const (
	// FileVariable names the file of events. Nothing is watched without it.
	FileVariable = "SLOOP_WATCH"
	// ShellVariable tells of the nearest shell, as ShellValue does.
	ShellVariable = "SLOOP_SHELL"
	// ShVariable says that the job's script is for sh, so that bash is to run it as sh would.
	ShVariable = "SLOOP_SH"
)

// ShellValue describes a shell that runs a file, or with none the text of its -c. That text, and the
// name of a job's script, are left out: scripts search their environment, and would find them.
func ShellValue(pid int, file string) string {
	return strconv.Itoa(pid) + finding.Shell{File: strings.TrimSuffix(file, layout.ScriptName)}.String()
}

func nearestShell() (shell finding.Shell, pid int) {
	shell, pid = finding.ParseShell(os.Getenv(ShellVariable))
	if strings.HasSuffix(shell.File, "/") {
		shell.File += layout.ScriptName
	} else if shell.File == "" {
		shell.Text, _ = script.Inline(tree.Argv(pid))
	}
	return shell, pid
}

// NoteCommand records what has become of a Slurm command, which is about to exit with status.
func NoteCommand(kind finding.EventKind, status int, detail, name string, args []string) {
	if os.Getenv(FileVariable) == "" {
		return
	}
	const longest = 4096
	command := strings.Join(append([]string{name}, args...), finding.ArgumentEnd)
	e := finding.Event{Kind: kind, Status: status, Detail: detail[:min(len(detail), longest)], Command: command[:min(len(command), longest)]}
	var pid int
	e.Shell, pid = nearestShell()
	if pid == os.Getppid() {
		e.Flags = finding.Direct
	}
	Note(&e)
}

// Note appends an event. A file that cannot be written is no reason to disturb the job.
func Note(e *finding.Event) {
	file, err := os.OpenFile(os.Getenv(FileVariable), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && (info.Size() <= finding.MaxEvents || e.Flags.Has(finding.Stopped)) {
		_, _ = file.WriteString(e.Encode())
	}
}

// Case is all that is needed to judge one run of a script. It is read with its owner's rights.
type Case struct {
	// Events is the file, of which only the first Until bytes count, unless that is -1.
	Events string
	Until  int64
	// Seen are the events that a supervisor saw itself.
	Seen []finding.Event
	// Log is the error log, which the job wrote from LogFrom on. It is empty if there is nothing to read.
	Log     string
	LogFrom int64
	Main    finding.Script
	// Home are the directories of the user's project, the submit directory first.
	Home []string
	Maps sitepath.Maps
	// Dry is finding.Judge's.
	Dry bool
}

// Judge returns the judge of the case.
func (c *Case) Judge() *finding.Judge {
	return &finding.Judge{Main: c.Main, Read: c.ReadScript, Dry: c.Dry, MapFix: func(dir string) string {
		return "give the job that directory: sloop run " + site.Fix(dir, c.Home[0])
	}}
}

// Findings reads the case, and returns nil if nothing is wrong.
func (c *Case) Findings() *job.Findings {
	text := read(c.Events, 0, 2*finding.MaxEvents)
	full := len(text) > finding.MaxEvents
	if c.Until >= 0 {
		text = text[:min(int64(len(text)), c.Until)]
	}
	events := slices.Concat(finding.DecodeEvents(string(text)), c.complaints(), c.Seen)
	if len(events) == 0 {
		return nil
	}
	found := c.Judge().Findings(events)
	if full {
		found = found.With(job.Finding{
			Kind: job.Unwatched, Text: "so many different commands failed that the later ones were not recorded", Fix: "read the job's log",
		})
	}
	return found
}

// complaints are those of shells in the log. Of a long one, the start and the end are read.
func (c *Case) complaints() []finding.Event {
	const part = 1 << 20
	text := read(c.Log, c.LogFrom, part)
	if info, err := os.Stat(c.Log); len(text) == part && err == nil {
		text = append(text, read(c.Log, max(c.LogFrom+part, info.Size()-part), part)...)
	}
	events := finding.ReadLog(string(text), c.Main.Copy)
	for i := range events {
		events[i].Dir, events[i].Shell.File = c.Home[len(c.Home)-1], c.Main.Copy
	}
	return events
}

// read returns a part of a regular file, and nothing of any other, which might never answer.
func read(path string, from, most int64) []byte {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() <= from {
		return nil
	}
	text := make([]byte, min(most, info.Size()-from))
	n, _ := io.ReadFull(io.NewSectionReader(file, from, most), text) // what was read counts
	return text[:n]
}

// ReadScript is finding.Judge's Read. A script that has gone since it ran is empty.
func (c *Case) ReadScript(file string) []byte {
	const longest = 4 << 20
	if c.Installed(file) {
		return nil
	}
	text := read(c.Maps.Resolve(file), 0, longest)
	if !script.InterpreterOf(text).Bourne() {
		return nil
	}
	return append([]byte{}, text...)
}

// Installed reports whether a file is part of some software, or of the user's
// settings, and so no script that the user wrote for this job.
func (c *Case) Installed(file string) bool {
	own := ""
	for _, dir := range c.Home {
		if dir != "/" && sitepath.Within(file, dir) {
			own = dir
		}
	}
	if own == "" && slices.Contains([]string{"/usr", "/bin", "/sbin", "/lib", "/etc", "/opt", "/nix", "/snap", "/dev", "/proc"}, sitepath.Top(file)) {
		return true
	}
	for dir := file; dir != own && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		name := filepath.Base(dir)
		if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "stand-ins-") || name == "site-packages" || name == "node_modules" {
			return true
		}
		for _, mark := range []string{"conda-meta", "pyvenv.cfg"} {
			if _, err := os.Lstat(c.Maps.Resolve(dir) + "/" + mark); err == nil {
				return true
			}
		}
	}
	return false
}
