package getopt

import (
	"errors"
	"strings"
	"testing"
)

type log []string

func noted(long string, short byte, arg string, optional bool) Option[log] {
	return Option[log]{Long: long, Short: short, Arg: arg, Optional: optional, Set: func(l *log, value string) error {
		if value == "bad" {
			return errors.New("bad value")
		}
		*l = append(*l, long+"="+value)
		return nil
	}}
}

func testTable() []Option[log] {
	clusters, old := noted("clusters", 'M', "NAMES", false), noted("timer", 0, "", false)
	clusters.Aliases, old.Exact = []string{"cluster"}, true
	return []Option[log]{
		noted("exclusive", 0, "WHO", true), noted("exclude", 'x', "NODES", false), noted("hold", 'H', "", false),
		noted("no-kill", 'k', "off", true), noted("time", 't', "TIME", false), noted("time-min", 0, "TIME", false),
		clusters, old, {Long: "help"}, {Long: "autocomplete", Arg: "PREFIX", Hidden: true},
	}
}

func TestParseAsGlibcDoes(t *testing.T) {
	for args, want := range map[string]string{
		"-t5 --time 6 --time=7":    "time=5 time=6 time=7 |",
		"-t=5 -test.x":             "time==5 time=est.x |",
		"-Hkoff -k off":            "hold= no-kill=off no-kill= | off",
		"-t -koff -t -H=1 -- -t=5": "time=-koff time=-H=1 | -t=5",
		"-H=1":                     "invalid option -- '='",
		"-Ht -H":                   "hold= time=-H |",
		"a --hold - -- -t":         "hold= | a - -t",
		"--time-m 1 --clu x":       "time-min=1 clusters=x |",
		"--exclusive user --timer": "exclusive= timer= | user",
		"--excl":                   "option '--excl' is ambiguous; possibilities: '--exclusive' '--exclude'",
		"--tim=1":                  "option '--tim=1' is ambiguous; possibilities: '--time' '--time-min'",
		"--ho=yes":                 "option '--hold' doesn't allow an argument",
		"--bogus=3":                "unrecognized option '--bogus=3'",
		"---x":                     "unrecognized option '---x'",
		"-HZ":                      "invalid option -- 'Z'",
		"-h":                       "invalid option -- 'h'",
		"-t":                       "option requires an argument -- 't'",
		"--time-m":                 "option '--time-min' requires an argument",
		"-t bad --bogus":           "bad value",
		"--help --bogus":           ErrHelp.Error(),
		"--autocomplete=--ti":      "--time=\n--time-min=\n\n",
	} {
		var l log
		operands, err := Parse(testTable(), Permute, strings.Fields(args), &l)
		got := strings.Join(append(append(l, "|"), operands...), " ")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}

func TestStopAtOperandLeavesTheRestAlone(t *testing.T) {
	var l log
	operands, err := Parse(testTable(), StopAtOperand, []string{"-H", "job.sh", "--bogus", "--", ""}, &l)
	if got := strings.Join(operands, ","); err != nil || got != "job.sh,--bogus,--," || len(l) != 1 {
		t.Errorf("got %q, %v after %v", got, err, l)
	}
}

func TestHelpShowsWhatBecomesOfAnOption(t *testing.T) {
	m := Manual{Synopsis: []string{"[OPTION]... FILE"}, Description: "Do it.\n\nMore.", Options: []Row{
		{Long: "no-kill", Short: 'k', Arg: "off", Optional: true, Help: "go on", Support: Ignores, Why: "no node fails"},
		{Long: "secret", Hidden: true}, {Long: "help"},
	}}
	want := `Usage: do [OPTION]... FILE

Do it.

Options:
  -k, --no-kill[=off]           go on (ignored: no node fails)
      --help                    show this help
`
	if got := m.Help("do"); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := m.Usage("do"); got != "Usage: do [-k|--no-kill[=off]] [--help] FILE\n" {
		t.Errorf("got %q", got)
	}
}

// No command line may end in one of pflag's own errors.
func FuzzParse(f *testing.F) {
	f.Add("-Hkoff --time 5 a -- --x", true)
	f.Add("--=x -\xff", false)
	f.Fuzz(func(t *testing.T, line string, permute bool) {
		order := StopAtOperand
		if permute {
			order = Permute
		}
		_, err := Scan(testTable(), order, strings.Split(line, " "), func(int, string) error { return nil })
		if _, ours := errors.AsType[*SyntaxError](err); err != nil && !ours {
			t.Errorf("%q: %v", line, err)
		}
	})
}
