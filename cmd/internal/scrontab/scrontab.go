// Package scrontab is the command that keeps a user's table of jobs that repeat.
package scrontab

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"

	"golang.org/x/term"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/lookup"
	"sloop/cmd/internal/offline"
	"sloop/compat/cron"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// Command is scrontab.
var Command = &cli.Command{Name: "scrontab", Summary: "keep a table of jobs that repeat", Run: run, Manual: manual}

type settings struct {
	edit, list, remove bool
	user               string
}

var options = []getopt.Option[settings]{
	{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	{Long: "edit", Short: 'e', Help: "edit the table", Set: func(s *settings, _ string) error { s.edit = true; return nil }},
	{Long: "list", Short: 'l', Help: "print the table", Set: func(s *settings, _ string) error { s.list = true; return nil }},
	{Long: "remove", Short: 'r', Help: "remove the table, and cancel its jobs", Set: func(s *settings, _ string) error { s.remove = true; return nil }},
	{Long: "user", Short: 'u', Arg: "USER", Complete: getopt.Users, Help: "as an administrator, print or remove this user's table",
		Set: func(s *settings, v string) error { s.user = v; return nil }},
	{Long: "help", Short: 'h'},
	{Long: "version", Short: 'V'},
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[FILE]", "[-u USER] -e|-l|-r"},
		Description: "Replace your table with FILE, or with standard input for -. Without FILE, edit it in $VISUAL or $EDITOR.\n\n" +
			"Each entry has the five fields of cron, or a word such as @daily, and a command. Lines that begin with #SCRON give it sbatch's options. " +
			"Its job goes back to the queue whenever it ends, until it is cancelled.",
		Operand:  getopt.Files,
		Options:  getopt.Rows(options),
		Examples: []getopt.Example{{Command: "echo '30 2 * * * ./backup.sh' | scrontab -", Help: "Run a script each night."}},
	}
}

// table is one user's, in one spool.
type table struct {
	call   *cli.Call
	client *wire.Client
	owner  job.Owner
	// text has the entries that were cancelled marked.
	text string
}

func run(call *cli.Call) int {
	var s settings
	operands, status, done := syntax.Parse(call, &s)
	if done {
		return status
	}
	switch err := s.perform(call, operands); {
	case errors.Is(err, errNoTable):
		return 1
	case err != nil:
		return syntax.Report(call, err)
	}
	return 0
}

// errNoTable has been told on standard output.
var errNoTable = errors.New("no table")

func (s *settings) perform(call *cli.Call, operands []string) error {
	t := &table{call: call, owner: offline.Me()}
	if s.user != "" {
		uid, known := lookup.User(s.user)
		switch {
		case !known:
			return fmt.Errorf("could not find user %s", s.user)
		case uid != t.owner.UID && !s.list && !s.remove:
			return errors.New("only its owner can write a table, as its jobs are theirs")
		}
		t.owner = job.Owner{UID: uid, User: s.user}
	}
	if err := t.fetch(); err != nil {
		return err
	}
	switch {
	case len(operands) > 1 || len(operands) > 0 && (s.edit || s.list || s.remove):
		return errors.New("give one file, or one of -e, -l and -r")
	case s.list && t.text == "":
		call.Printf("no crontab for %s\n", t.owner.User)
		return errNoTable
	case s.list:
		call.Printf("%s", t.text)
		return nil
	case s.remove:
		return t.replace("")
	case len(operands) > 0:
		return t.load(operands[0])
	case !s.edit && !term.IsTerminal(int(os.Stdin.Fd())):
		return t.load("-")
	}
	return t.edit()
}

func (t *table) fetch() (err error) {
	if t.client, err = wire.NewClient(); err != nil {
		return err
	}
	stored, err := wire.Crontab.Do(t.client, &wire.Table{UID: t.owner.UID})
	if err != nil {
		return err
	}
	jobs, err := wire.Jobs.All(t.client, &wire.JobFilter{UIDs: []job.UID{t.owner.UID}, Unfinished: true})
	jobs = slices.DeleteFunc(jobs, func(j *job.Job) bool { return j.Cron == "" || j.State == job.Cancelled })
	t.text = cron.Disable(stored.Text, func(e cron.Entry) bool {
		return slices.ContainsFunc(jobs, func(j *job.Job) bool { return j.CronLine == e.Last })
	})
	return err
}

func (t *table) load(path string) (err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return cli.Verbatim("scrontab: fatal: failed to open " + path)
		}
		defer file.Close()
	}
	text, err := io.ReadAll(io.LimitReader(file, wire.MaxTableBytes+1))
	if len(text) > wire.MaxTableBytes {
		return fmt.Errorf("a table may hold at most %d bytes", wire.MaxTableBytes)
	}
	if err != nil {
		return err
	}
	return t.replace(string(text))
}

const blankTable = `# Each entry is: minute hour day-of-month month day-of-week command
# Lines that begin with #SCRON give sbatch's options to the entry below them.
`

// edit keeps the file of a table that is refused, so that the work is not lost.
func (t *table) edit() error {
	file, err := os.CreateTemp("", "scrontab.")
	if err != nil {
		return err
	}
	_, err = file.WriteString(cmp.Or(t.text, blankTable))
	if err = errors.Join(err, file.Close()); err == nil {
		editor := exec.Command("/bin/sh", "-c", cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")+` "$1"`, "sh", file.Name())
		editor.Stdin, editor.Stdout, editor.Stderr = os.Stdin, os.Stdout, os.Stderr
		err = editor.Run()
	}
	if err != nil {
		return errors.Join(fmt.Errorf("the table is unchanged: %w", err), os.Remove(file.Name()))
	}
	if text, err := os.ReadFile(file.Name()); err == nil && string(text) == cmp.Or(t.text, blankTable) {
		t.call.Infof("No modification made")
	} else if err := t.load(file.Name()); err != nil {
		t.call.Infof("the table is unchanged, and your edit is kept in %s", file.Name())
		return err
	}
	return os.Remove(file.Name())
}
