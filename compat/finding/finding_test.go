package finding

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"sloop/compat/job"
)

const copyPath = "/spool/job/slurm_script"

func judgeOf(text string) *Judge {
	return &Judge{
		Main: Script{Copy: copyPath, Name: "job.sh", Text: []byte(text)},
		Read: func(string) []byte { return nil }, MapFix: func(dir string) string { return "map " + dir },
	}
}

func eventAt(kind EventKind, line int, command string) Event {
	return Event{Kind: kind, Status: 1, File: copyPath, Line: line, Command: command, Detail: "1", Shell: Shell{File: copyPath, Trapped: true}}
}

func TestEventsSurviveTheirFile(t *testing.T) {
	e := eventAt(Failed, 3, "echo 'a\nb'")
	if got := DecodeEvents("torn" + eventEnd + e.Encode() + e.Encode()[:9]); !reflect.DeepEqual(got, []Event{e}) {
		t.Errorf("got %+v", got)
	}
}

func TestReadLog(t *testing.T) {
	for line, want := range map[string]string{
		copyPath + ": line 3: gmx: command not found":          "3 gmx: command not found",
		"50%" + copyPath + ": line 3: x: No such file":         "3 x: No such file",
		"helper.sh: 7: gmx: not found":                         "7 gmx: not found",
		copyPath + ":4: command not found: gmx":                "4 gmx: not found",
		copyPath + ":cd:2: no such file or directory: /a":      "2 cd: /a: " + noSuchFile,
		"cat: list: " + noSuchFile:                             "0 cat: list: " + noSuchFile,
		"gmx: Command not found.":                              "0 gmx: not found",
		copyPath + ": line 3: 4711 Terminated sleep 9":         "",
		"solver.c:12: warning: header not found":               "",
		"train.py: 3: epoch done":                              "",
		"12:30: No such file or directory, as a program says.": "",
	} {
		got := ""
		for _, e := range ReadLog(line+"\n", copyPath) {
			got = fmt.Sprint(e.Line, " ", e.Detail)
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", line, got, want)
		}
	}
}

func TestFindingsAreBounded(t *testing.T) {
	var events []Event
	for line := 1; line <= 3*job.MaxFindings; line++ {
		events = append(events, eventAt(Failed, line, "work"))
	}
	found := judgeOf(strings.Repeat("work\n", 100)).Findings(events)
	if len(found.List) != job.MaxFindings || found.More != 2*job.MaxFindings || found.List[0].File != "job.sh" {
		t.Errorf("got %d findings and %d more, the first %+v", len(found.List), found.More, found.List[0])
	}
}

func TestHazards(t *testing.T) {
	for text, want := range map[string]string{
		`rm -rf $A/x "${B}"/*`:       "A B",
		`rm -rf ${A:?}/x ${B:-b}/x`:  "",
		`rm -f $A x/$B`:              "",
		`mv x $A`:                    "A",
		`cd $A`:                      "A",
		`srun -n1 rm -r $A/x`:        "A",
		`find $A/x -delete`:          "A",
		`find $A/x -name '*.log'`:    "",
		`rsync -a --delete x/ $A/y/`: "A",
		`cp x $A/y`:                  "",
	} {
		e := eventAt(EmptyVariable, 1, text)
		var got []string
		for _, h := range judgeOf(text + "\n").Hazards(&e) {
			got = append(got, h.Variable)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s is guarded against %q, want %q", text, got, want)
		}
	}
}

func TestGuardAnswers(t *testing.T) {
	for text, want := range map[string]Answer{
		"cd /a; x": Stop, "cd /a": Stop, "cd /a && x; y": Astray,
		"cd /a || exit": GoOn, "cd /a && x || y": GoOn, "if cd /a; then x; fi": GoOn, "cd /a # sloop: ignore": GoOn,
	} {
		e := eventAt(NoDirectory, 1, "cd /a")
		e.Detail = "/a"
		if got, f := judgeOf(text + "\n").Guard(&e); got != want || got == Stop && f.Fix != "map /a" {
			t.Errorf("%s gets %q with %+v, want %q", text, got, f, want)
		}
	}
}
