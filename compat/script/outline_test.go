package script

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestFates(t *testing.T) {
	for text, want := range map[string]Fate{
		"x; y":                          Dropped,
		"y; x":                          Final,
		"if y; then x; fi":              Final,
		"for i in 1 2; do x; done":      Dropped,
		"f() { y; x; }":                 Returned,
		"if x; then y; fi":              Tested,
		"while x; do y; done":           Tested,
		"! x; y":                        Tested,
		"x || y":                        Tested,
		"x && y":                        Tested,
		"x; [ $? = 0 ] || y":            Tested,
		"x; s=$?; y; exit $s":           Tested,
		"x; exit":                       Tested,
		"c() { [ $? = 0 ]; }; x; c":     Tested,
		"x | y; exit ${PIPESTATUS[0]}":  Tested,
		"x & wait $!":                   Tested,
		"x; echo $?":                    Printed,
		"x; s=$?; echo $s":              Printed,
		"x 2>&1 | tee log":              Logged,
		"x | sort | tee log":            Piped,
		"x & wait":                      Background,
		"echo $(x)":                     Substituted,
		"v=$(x); y":                     Dropped,
		"x; exit 0\nnot ) shell at all": Dropped,
	} {
		if got := statementOf(t, text).Fate; got != want {
			t.Errorf("in %q the fate of x is %d, want %d", text, got, want)
		}
	}
}

func statementOf(t *testing.T, text string) *Statement {
	t.Helper()
	for _, s := range NewOutline([]byte(text + "\n")).Statements {
		if s.Program() == "x" {
			return s
		}
	}
	t.Fatalf("%q has no x", text)
	return nil
}

func TestChains(t *testing.T) {
	for text, skipped := range map[string]int{
		"x && y; z": 1, "x && y && z": 2, "y && x && z": 1, "y || x && z": 1,
		"x && y || z": 0, "x || y && z": 0, "if x && y; then z; fi": 0, "y && x": 0, "! x && y": 0,
	} {
		got := 0
		if chain := statementOf(t, text).Chain; chain != nil {
			got = len(chain.Skipped)
		}
		if got != skipped {
			t.Errorf("in %q a failure of x just skips %d statements, want %d", text, got, skipped)
		}
	}
}

func TestSoughtStatuses(t *testing.T) {
	for text, want := range map[string][]int{
		"x; if [[ $? -eq 124 ]]; then y; fi":                                     {124},
		`x; if [ "$?" = "124" ]; then y; else echo done; fi`:                     {124},
		"x | tee log; [ ${PIPESTATUS[0]} = 3 ] && y && z":                        {3},
		"x; s=$?; [ $s = 3 ] && y && z":                                          {3},
		"x; s=$?; [ $s = 3 ] && y; echo $s":                                      nil,
		"trap 'y $s' EXIT; x; s=$?; [ $s = 3 ] && y":                             nil,
		"x() { return 1; }; x; [ $? = 3 ] && y":                                  nil,
		"x; (( $? == 3 )) && y":                                                  {3},
		"x; s=$?; echo got $s; test ${s} -eq 3 && y; if ((s == 4)); then z; fi":  {3, 4},
		"x; if [ $? -eq 124 ]; then y; else z; fi":                               nil,
		"x; if [ $? -eq 124 ] || y; then z; fi":                                  nil,
		"x; if ! [ $? -eq 124 ]; then y; fi":                                     nil,
		"x; if [ $? -ne 124 ]; then y; fi":                                       nil,
		"x; if [ $? -eq 0 ]; then y; fi":                                         nil,
		"x; [ $? -eq 1 ] && y || z":                                              nil,
		"x; s=$?; [ $s -eq 124 ] && y; exit $s":                                  nil,
		"x; s=$?; if [ $s -eq 124 ]; then y; elif [ $s -ne 0 ]; then exit 1; fi": nil,
		"x; s=$?; [ $s -eq 124 ] && y || z":                                      nil,
	} {
		if got := statementOf(t, text).Sought; !slices.Equal(got, want) {
			t.Errorf("in %q x is tested only for %v, want %v", text, got, want)
		}
	}
}

func TestInline(t *testing.T) {
	for line, want := range map[string]string{
		"bash -c x": "x", "/bin/sh -ec x y": "x", "env A=1 bash -o pipefail -c x": "x", "bash file -c x": "", "python -c x": "", "bash -c": "",
	} {
		if got, _ := Inline(strings.Fields(line)); got != want {
			t.Errorf("%s runs %q, want %q", line, got, want)
		}
	}
}

func TestNestingIsBounded(t *testing.T) {
	for _, part := range []string{"( ", "x && ", "$("} {
		if _, err := Parse([]byte(strings.Repeat(part, 200_000) + "x\n")); !errors.Is(err, ErrTooDeep) {
			t.Errorf("many of %q give %v", part, err)
		}
	}
}
