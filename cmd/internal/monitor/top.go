// Package monitor is sloop top: a live view of the nodes, the queue and the plan.
//
// A board holds what is shown, and answers keys. It draws itself as lines of
// styled text, which a terminal paints, or which are printed once into a pipe.
package monitor

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/term"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/spool/wire"
)

// Command is sloop top.
var Command = &cli.Command{Name: "top", Summary: "watch the nodes, the queue and the plan", Run: run, Manual: manual}

type settings struct {
	mine, once bool
	interval   time.Duration
}

var options = []getopt.Option[settings]{
	{Long: "me", Help: "start with only your jobs",
		Set: func(s *settings, _ string) error { s.mine = true; return nil }},
	{Long: "interval", Short: 'i', Arg: "SECONDS", Help: "time between updates; by default, 1", Set: setInterval},
	{Long: "once", Help: "print the view once, as is the default without a terminal",
		Set: func(s *settings, _ string) error { s.once = true; return nil }},
	{Long: "help", Short: 'h'},
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual, Status: 2}

func setInterval(s *settings, text string) error {
	seconds, err := strconv.ParseFloat(text, 64)
	if inRange := 0.1 <= seconds && seconds <= 3600; err != nil || !inRange {
		return fmt.Errorf("--interval takes from 0.1 to 3600 seconds, and not %q", text)
	}
	s.interval = time.Duration(seconds * float64(time.Second))
	return nil
}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]..."},
		Description: "Watch the nodes, the free GPUs and the queue, with a timeline of running and planned jobs.\n\n" +
			"The arrows, or j and k, choose a job. Enter shows its log, h holds it, r releases it and c cancels it. " +
			"m shows only your jobs, and q quits.",
		Options:  getopt.Rows(options),
		Examples: []getopt.Example{{Command: "sloop top --me", Help: "Watch your jobs."}},
	}
}

func run(call *cli.Call) int {
	s := settings{interval: time.Second}
	operands, status, done := syntax.Parse(call, &s)
	if done {
		return status
	}
	if len(operands) > 0 {
		return syntax.Report(call, errors.New("unexpected argument "+strconv.Quote(operands[0])))
	}
	client, err := wire.NewClient()
	if err != nil {
		return call.Fail("", err)
	}
	b := &board{client: client, mine: s.mine}
	if err := b.refresh(); err != nil {
		return call.Fail("", err)
	}
	if s.once || !term.IsTerminal(0) || !term.IsTerminal(1) || os.Getenv("TERM") == "dumb" {
		for _, l := range b.overview(printedWidth) {
			call.Printf("%s\n", l.String())
		}
		return 0
	}
	if err := watch(call, b, s.interval); err != nil {
		return call.Fail("", err)
	}
	return 0
}

// printedWidth is the width of a view that is not on a terminal.
const printedWidth = 110

// watch runs the view until the user leaves it.
func watch(call *cli.Call, b *board, interval time.Duration) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT)
	call.AllowControls() // styled has replaced those of jobs and logs
	screen, err := openTerminal(call.Out)
	if err != nil {
		return err
	}
	defer screen.close()
	keys, due := readKeys(os.Stdin), time.After(interval)
	for {
		if err := screen.paint(b.draw(screen.size())); err != nil {
			return err
		}
		select {
		case k, open := <-keys:
			if !open || !b.press(k) {
				return nil
			}
		case received := <-signals:
			if received != syscall.SIGWINCH {
				return nil
			}
		case <-due:
			began := time.Now()
			b.update()
			// A long queue is read less often, so that watching it does not slow it.
			due = time.After(max(interval, 10*time.Since(began)))
		}
	}
}
