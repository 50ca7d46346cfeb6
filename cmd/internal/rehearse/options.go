package rehearse

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/sitepath"
	"sloop/spool/stub"
)

type settings struct {
	cluster, timeScale string
	// junit, json and keep are absolute paths, or empty.
	junit, json, keep   string
	timeout             time.Duration
	maps                []job.PathMap
	stub                stub.Choice
	ssh                 loginNode
	injections          []*injection
	judgeCommand, quiet bool
}

var options = []getopt.Option[settings]{
	{Long: "cluster", Short: 'c', Arg: "FILE|PRESET", Complete: getopt.Files, Help: "the cluster to pretend to be",
		Set: func(s *settings, v string) error { s.cluster = v; return nil }},
	{Long: "time-scale", Arg: "N", Help: "let N seconds of time limits and delays pass in each real one", Set: (*settings).setTimeScale},
	{Long: "timeout", Arg: "DURATION", Help: "cancel everything after this long, as in 90s, 10m or 1h30m", Set: (*settings).setTimeout},
	{Long: "junit", Arg: "FILE", Complete: getopt.Files, Help: "write a JUnit report, with a test case for each job",
		Set: func(s *settings, v string) error { return setPath(&s.junit, v) }},
	{Long: "json", Arg: "FILE", Complete: getopt.Files, Help: "write the verdict, the jobs and their findings as JSON",
		Set: func(s *settings, v string) error { return setPath(&s.json, v) }},
	{Long: "keep", Arg: "DIR", Complete: getopt.Directories, Help: "keep the queue's records there, for SLOOP_SPOOL=DIR sacct or sloop why",
		Set: func(s *settings, v string) error { return setPath(&s.keep, v) }},
	{Long: "judge", Arg: "jobs|command", Help: "what decides the verdict: all, or the command's exit status alone", Set: (*settings).setJudge},
	{Long: "inject", Arg: "FAULT@WHEN", Help: "strike each job once with timeout, oom, preempt or node-fail, as in preempt@2s or oom@50%",
		Set: (*settings).addInjection},
	{Long: "map", Arg: "SITE=HERE[:ro]", Help: "show the path HERE under the site's path SITE", Set: (*settings).addMap},
	{Long: "stub", Arg: "PROGRAM,...", Optional: true, Help: "make a dry run: stand in for all programs, or for these, and change no file",
		Set: (*settings).setStub},
	{Long: "ssh", Arg: "PORT", Optional: true, Help: "serve a login node on a loopback port, for ssh -F $SLOOP_SSH_CONFIG sloop", Set: (*settings).setSSH},
	{Long: "ssh-key", Arg: "FILE", Complete: getopt.Files, Help: "as --ssh, and let in this key too: a private one, or lines of public ones",
		Set: (*settings).addSSHKey},
	{Long: "ssh-password-file", Arg: "FILE", Complete: getopt.Files, Help: "as --ssh, and accept the file's first line as a password",
		Set: (*settings).setSSHPassword},
	{Long: "quiet", Short: 'q', Help: "show no progress, and a report only on failure",
		Set: func(s *settings, _ string) error { s.quiet = true; return nil }},
	{Long: "help", Short: 'h'},
}

var syntax = cli.Syntax[settings]{Options: options, Order: getopt.StopAtOperand, Manual: manual, Status: statusUsage}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... SCRIPT [ARGUMENT]...", "[OPTION]... -- COMMAND [ARGUMENT]..."},
		Description: "Submit a script, or run a command, on a private cluster; wait for every job; and report on each.\n\n" +
			"The exit status is the command's if that failed, 1 if a job failed, has a finding or can never start, 2 if the run could not be set up, " +
			"124 after --timeout, and 128 plus the signal's number after a signal. " +
			"A job that was cancelled on purpose, or an afternotok branch that was not needed, is no failure.",
		Options: getopt.Rows(options),
		Operand: getopt.Files,
		Examples: []getopt.Example{
			{Command: "sloop run job.sh", Help: "Submit a script and wait for the verdict."},
			{Command: "sloop run --timeout 10m --junit report.xml -- ./pipeline.sh", Help: "Run a script that submits jobs, in CI."},
		},
	}
}

func (s *settings) setTimeScale(text string) error {
	if scale, err := strconv.ParseFloat(text, 64); err != nil || !(scale > 0) || math.IsInf(scale, 0) {
		return fmt.Errorf("--time-scale takes a number above 0, not %q", text)
	}
	s.timeScale = text
	return nil
}

func (s *settings) setTimeout(text string) (err error) {
	s.timeout, err = time.ParseDuration(text)
	if err != nil || s.timeout <= 0 {
		return fmt.Errorf("--timeout takes a length with its unit, as in 90s or 10m, not %q", text)
	}
	return nil
}

func setPath(to *string, path string) (err error) {
	if path == "" {
		return errors.New("an empty text names no file")
	}
	*to, err = filepath.Abs(path)
	return err
}

func (s *settings) setJudge(text string) error {
	if text != "jobs" && text != "command" {
		return fmt.Errorf("--judge takes jobs or command, not %q", text)
	}
	s.judgeCommand = text == "command"
	return nil
}

func (s *settings) addMap(text string) error {
	m, err := sitepath.ParseMap(sitepath.ExpandHome(text, os.Getenv("HOME")), workDir())
	if err != nil {
		return fmt.Errorf("--map %s: %w", text, err)
	}
	s.maps = append(s.maps, m)
	return nil
}

func workDir() string {
	dir, _ := os.Getwd() // without one, paths stay as they are
	return dir
}
