// Package nvidiasmi is what a job with pretend GPUs finds as nvidia-smi. Its
// answers have the real one's form, and say that they are a stand-in's.
package nvidiasmi

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/spool/supervise/standin"
)

// Command is nvidia-smi.
var Command = &cli.Command{Name: "nvidia-smi", Run: run}

// The real one's statuses.
const (
	badArgument = 2
	noDevice    = 6
)

type settings struct {
	list, processes bool
	fields, format  []string
	ids, file       string
	pause           time.Duration
}

var options = []getopt.Option[settings]{
	{Long: "list-gpus", Short: 'L', Set: func(s *settings, _ string) error { s.list = true; return nil }},
	{Long: "query-gpu", Arg: "FIELDS", Set: func(s *settings, v string) error { s.fields = split(v); return nil }},
	{Long: "query-compute-apps", Arg: "FIELDS", Set: func(s *settings, v string) error { s.fields, s.processes = split(v), true; return nil }},
	{Long: "format", Arg: "FORMAT", Set: func(s *settings, v string) error { s.format = split(v); return nil }},
	{Long: "id", Short: 'i', Arg: "IDS", Set: func(s *settings, v string) error { s.ids = v; return nil }},
	{Long: "filename", Short: 'f', Arg: "FILE", Set: func(s *settings, v string) error { s.file = v; return nil }},
	{Long: "loop", Arg: "SECONDS", Optional: true, Set: func(s *settings, v string) error { return s.setPause(v, time.Second) }},
	{Long: "loop-ms", Arg: "MS", Optional: true, Set: func(s *settings, v string) error { return s.setPause(v, time.Millisecond) }},
}

func split(list string) []string { return strings.Split(strings.ReplaceAll(list, " ", ""), ",") }

func (s *settings) setPause(text string, unit time.Duration) error {
	s.pause = 5 * time.Second
	if count, err := strconv.Atoi(text); err == nil && count > 0 {
		s.pause = time.Duration(count) * unit
	}
	return nil
}

// spellLoops gives -l and -lms, whose number is optional and yet a word of its own, their long forms.
func spellLoops(args []string) (spelled []string) {
	for i := 0; i < len(args); i++ {
		word := args[i]
		if long := map[string]string{"-l": "--loop", "-lms": "--loop-ms"}[word]; long != "" {
			word = long
			if i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
				i++
				word += "=" + args[i]
			}
		}
		spelled = append(spelled, word)
	}
	return spelled
}

func run(call *cli.Call) int {
	var s settings
	operands, err := getopt.Parse(options, getopt.Permute, spellLoops(call.Args), &s)
	if err != nil || len(operands) > 0 {
		// The real one would succeed, and scripts call it for their logs.
		call.Infof("this is sloop's stand-in for pretend GPUs, which has no answer to: %s", strings.Join(call.Args, " "))
		return 0
	}
	cards := s.choose(standin.ParseGPUs(os.Getenv(standin.GPUsVariable)))
	switch {
	case s.fields != nil && !slices.Contains(s.format, "csv"):
		call.Infof("a query needs --format=csv")
		return badArgument
	case len(cards) == 0:
		call.Printf("No devices were found\n")
		return noDevice
	}
	if s.file != "" {
		file, err := os.Create(s.file)
		if err != nil {
			return call.Fail("", err)
		}
		call.Out = bufio.NewWriter(file)
	}
	if s.fields != nil && !slices.Contains(s.format, "noheader") {
		call.Printf("%s\n", header(s.fields))
	}
	for s.answer(call, cards); s.pause > 0 && call.Out.Flush() == nil; s.answer(call, cards) {
		time.Sleep(s.pause)
	}
	return 0
}

func (s *settings) choose(gpus []standin.GPU) (cards []card) {
	for _, gpu := range gpus {
		c := card{gpu, os.Getenv("SLURMD_NODENAME"), len(gpus)}
		if ids := split(s.ids); s.ids == "" || slices.Contains(ids, strconv.Itoa(c.Index)) || slices.Contains(ids, c.uuid()) {
			cards = append(cards, c)
		}
	}
	return cards
}

func (s *settings) answer(call *cli.Call, cards []card) {
	if !s.list && s.fields == nil {
		call.Printf("This is sloop's stand-in for nvidia-smi. These GPUs are pretend ones: no program can compute on them.\n")
		call.Printf("GPU  %-40s %20s  GPU-Util\n", "Name", "Memory-Usage")
	}
	for _, c := range cards {
		switch {
		case s.processes:
		case s.fields != nil:
			call.Printf("%s\n", c.row(s.fields, !slices.Contains(s.format, "nounits")))
		case s.list:
			call.Printf("GPU %d: %s (UUID: %s)\n", c.Index, c.name(), c.uuid())
		default:
			call.Printf("%3d  %-40s %20s  %8s\n", c.Index, c.name(), fmt.Sprintf("0MiB / %dMiB", c.memory()), "0%")
		}
	}
}
