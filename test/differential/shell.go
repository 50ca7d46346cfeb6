//go:build differential

package differential

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// probe defines the function with which requests are made.
//
//go:embed probe.sh
var probe string

// patience is how long a cluster may take to start, or to answer one request.
const patience = 90 * time.Second

// Shell is a bash on one cluster, which starts with the first question that it has to ask.
type Shell struct {
	command *exec.Cmd
	setUp   string
	in      io.WriteCloser
	out     *os.File
	lines   *bufio.Scanner
	// answers has all that was asked so far. They are kept in the file memory, if there is one.
	answers map[string]string
	memory  string
}

// NewShell takes a command that runs bash, and the shell text that readies its cluster.
func NewShell(command *exec.Cmd, setUp string) *Shell {
	return &Shell{command: command, setUp: setUp, answers: map[string]string{}}
}

// Remember keeps the answers in dir, and takes those that an earlier run on the same cluster left there.
func (s *Shell) Remember(dir string, site *Site) error {
	s.memory = filepath.Join(dir, fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(site.Conf()+probe))))
	text, err := os.ReadFile(s.memory)
	if errors.Is(err, fs.ErrNotExist) {
		return os.MkdirAll(dir, 0o755)
	} else if err != nil {
		return err
	}
	return json.Unmarshal(text, &s.answers)
}

// Ask returns what becomes of a request.
func (s *Shell) Ask(r Request) (answer string, err error) {
	answer, known := s.answers[r.String()]
	if known {
		return answer, nil
	}
	if s.in == nil {
		if err := s.start(); err != nil {
			return "", err
		}
	}
	if answer, err = s.run(r.String()); err == nil {
		s.answers[r.String()] = answer
	}
	return answer, err
}

func (s *Shell) start() (err error) {
	if s.in, err = s.command.StdinPipe(); err != nil {
		return err
	}
	var theirs *os.File
	if s.out, theirs, err = os.Pipe(); err != nil {
		return err
	}
	defer theirs.Close()
	s.command.Stdout, s.command.Stderr, s.lines = theirs, theirs, bufio.NewScanner(s.out)
	if err := s.command.Start(); err != nil {
		return err
	}
	_, err = s.run(s.setUp + " || exit\n" + probe)
	return err
}

func (s *Shell) run(text string) (string, error) {
	const end = "-- answered --"
	_, err := fmt.Fprintf(s.in, "{ %s\n} </dev/null; echo '%s'\n", text, end)
	if err = errors.Join(err, s.out.SetReadDeadline(time.Now().Add(patience))); err != nil {
		return "", err
	}
	var answer strings.Builder
	for s.lines.Scan() {
		if s.lines.Text() == end {
			return answer.String(), nil
		}
		answer.WriteString(s.lines.Text() + "\n")
	}
	return "", fmt.Errorf("%s gave no answer to %.200q: %w\n%s", s.command.Path, text, cmp.Or(s.lines.Err(), io.EOF), &answer)
}

// Close ends the shell, and saves what it has answered.
func (s *Shell) Close() error {
	if s.command.Process == nil {
		return nil
	}
	s.in.Close()
	stuck := time.AfterFunc(patience, func() { _ = s.command.Process.Kill() }) // it fails only if that has ended
	defer stuck.Stop()
	err := errors.Join(s.command.Wait(), s.out.Close())
	if s.memory == "" {
		return err
	}
	text, encoding := json.MarshalIndent(s.answers, "", " ")
	return errors.Join(err, encoding, os.WriteFile(s.memory, text, 0o644))
}
