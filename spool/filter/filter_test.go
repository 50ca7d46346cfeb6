package filter

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"sloop/compat/job"
	"sloop/compat/option"
)

func program(t *testing.T, commands string) Program {
	t.Helper()
	path := filepath.Join(t.TempDir(), "filter")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+commands+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return Program{Path: path}
}

func request(t *testing.T, args string) *job.Request {
	t.Helper()
	components, err := option.NewParser(&option.Caller{Command: option.Salloc, Dir: "/"}).Parse(strings.Fields(args))
	if err == nil {
		err = components[0].NewJob()
	}
	if err != nil {
		t.Fatal(err)
	}
	return &components[0].Request
}

func TestAFieldThatIsGivenBackChangesNothing(t *testing.T) {
	for _, args := range []string{"", "-p a,b -A lab -t 90 --mem=0 --gres=gpu:a100:2,nvme:1 -C big --exclusive --nice=5 -H", "--mem-per-cpu=2G -t UNLIMITED -G 2"} {
		got, want := request(t, args), request(t, args)
		for _, f := range fieldsOf(got, job.Owner{}) {
			if f.set != nil && f.set(f.value) != nil {
				t.Errorf("%q: %s does not take its own value, %q", args, f.name, f.value)
			}
		}
		if len(got.Partitions) == 0 {
			got.Partitions = nil
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got\n%+v, want\n%+v", args, got, want)
		}
	}
}

func TestGPUsAreCountedHoweverTheyAreAskedFor(t *testing.T) {
	for args, want := range map[string]int64{"-N2": 0, "-N2 --gres=gpu:3": 6, "-n4 --gpus-per-task=2": 8, "-G4 --gpus-per-node=2": 4, "--gres=gpu:a:1,gpu:b:2": 3} {
		if got := gpus(request(t, args)); got != want {
			t.Errorf("%s: got %d, want %d", args, got, want)
		}
	}
}

func TestABrokenFilterRefusesTheJobAndSaysWhy(t *testing.T) {
	for commands, want := range map[string]string{
		"echo hello":     `printed "hello"`,
		"echo ntasks=2":  "sets nothing that it may set",
		"echo time=soon": "is not a value of time",
		"kill -KILL $$":  "failed: ",
		"yes":            "",
		"sleep 600; :":   "gave no answer",
	} {
		limit := time.Minute
		if strings.HasPrefix(commands, "sleep") {
			limit = 50 * time.Millisecond
		}
		messages, err := runOne(program(t, commands), job.Owner{}, request(t, ""), nil, limit)
		if !errors.Is(err, job.ErrUnspecified) || !strings.Contains(strings.Join(messages, "\n"), want) {
			t.Errorf("%s: got %v and %q, want %q", commands, err, messages, want)
		}
	}
}

func TestTheScriptNeedNotBeRead(t *testing.T) {
	if _, err := Run(program(t, "exit 0"), job.Owner{}, []job.Request{*request(t, "")}, make([]byte, 1<<20)); err != nil {
		t.Error(err)
	}
}

func TestAValueThatIsPrintedBackSetsOneField(t *testing.T) {
	r := request(t, "")
	r.Name = "a\nqos=high"
	if _, err := runOne(program(t, `echo "comment=$JOB_NAME"`), job.Owner{}, r, nil, time.Minute); err != nil || r.QOS != "" || r.Comment != "a qos=high" {
		t.Errorf("got the QOS %q, the comment %q and %v", r.QOS, r.Comment, err)
	}
}
