package option

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"sloop/compat/job"
)

func newCaller(command Command, environment string) *Caller {
	return &Caller{
		Command: command, Dir: "/work", Now: time.Unix(2e9, 0), Environment: strings.Fields(environment),
		ReadFile: func(string) ([]byte, error) { return nil, fs.ErrNotExist },
	}
}

func readBatch(environment, script, args string) ([]*Options, error) {
	p := NewParser(newCaller(Sbatch, environment))
	parts, err := p.SplitBatch(strings.Fields(args))
	if err != nil {
		return nil, err
	}
	components, err := p.ReadBatch(Script{Text: []byte(script)}, parts)
	for _, o := range components {
		if err == nil {
			err = o.NewJob()
		}
	}
	return components, err
}

func TestNoTwoRowsShareASpelling(t *testing.T) {
	for _, command := range []Command{Sbatch, Salloc, Srun} {
		seen := map[string]bool{}
		for _, row := range command.Rows() {
			if short := string(rune(row.Short)); seen[row.Long] || row.Short != 0 && seen[short] {
				t.Errorf("%s has %s twice", command, row.Spelling())
			}
			seen[row.Long], seen[string(rune(row.Short))] = true, true
		}
	}
}

func TestPrecedence(t *testing.T) {
	components, err := readBatch("SBATCH_ACCOUNT=env SBATCH_QOS=env SLURM_PARTITION=srun SBATCH_MEM_PER_CPU=9",
		"#!/bin/sh\n#SBATCH -A script -q script -J script --mem=1G\n", "-q line")
	if err != nil {
		t.Fatal(err)
	}
	o := components[0]
	if got := fmt.Sprintln(o.Name, o.Account, o.QOS, o.Partitions, o.Memory, o.MemoryPer == job.PerNode); got != "script env line [] 1024 true\n" {
		t.Errorf("got %s", got)
	}
	if o.Source("account") != FromEnvironment || o.Given("mem-per-cpu") {
		t.Errorf("the sources are wrong: %v", o.Uses())
	}
}

func TestComponentsInheritOnlyWhatConcernsTheWholeJob(t *testing.T) {
	components, err := readBatch("", "#!/bin/sh\n#SBATCH -t 5 -c 2 -p a\n#SBATCH hetjob\n#SBATCH -n 3\n", "-J x : : -N 2")
	var got []string
	for _, o := range components {
		got = append(got, fmt.Sprint(o.Name, o.TimeLimit, o.CPUsPerTask, o.Tasks, o.MinNodes, o.Partitions))
	}
	if want := []string{"x5 2 0 0 [a]", "x5 0 3 0 []", "x5 0 0 2 []"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSrunComponentsTakeTheNextCommand(t *testing.T) {
	components, err := NewParser(newCaller(Srun, "")).Parse(strings.Fields("-n1 a -x : -n2 : -n3 b"))
	if err != nil || len(components) != 3 {
		t.Fatal(components, err)
	}
	if got := fmt.Sprint(components[0].Operands, components[1].Operands, components[2].Operands); got != "[a -x] [b] [b]" {
		t.Errorf("got %s", got)
	}
}

func TestOldOptionsActAndKeepTodaysComplaint(t *testing.T) {
	components, err := readBatch("", "#!/bin/sh\n#SBATCH --workdir=sub --get-user-env=L\n", "--share")
	if err != nil {
		t.Fatal(err)
	}
	o := components[0]
	if o.WorkDir != "/work/sub" || !o.LoginEnvironment || o.Sharing != job.Oversubscribe || len(o.Adaptations) != 3 ||
		o.OldOption.Message != "unrecognized option '--workdir=sub'" {
		t.Errorf("got %+v", o)
	}
}

func TestArraysReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var items []string
		var want []uint32
		for range 1 + random.IntN(4) {
			first, length, step := random.Uint32N(50), random.Uint32N(20), 1+random.Uint32N(4)
			items = append(items, fmt.Sprintf("%d-%d:%d", first, first+length, step))
			for index := first; index <= first+length; index += step {
				want = append(want, index)
			}
		}
		slices.Sort(want)
		array, err := parseArray(strings.Join(items, ","))
		if err != nil || !slices.Equal(slices.Collect(array.Tasks.All()), slices.Compact(want)) {
			t.Fatalf("%v: got %v, %v", items, array, err)
		}
	}
}

func TestHugeListsAreRefusedUnexpanded(t *testing.T) {
	for _, args := range []string{"-a 0-9999999999", "-a " + strings.Repeat("0-4000000,", 1000), "-w n[1-9999999999]", strings.Repeat(": ", 200)} {
		if _, err := readBatch("", "#!/bin/sh\n", args); err == nil {
			t.Errorf("%.30s was taken", args)
		}
	}
}

func FuzzOptions(f *testing.F) {
	f.Add("SBATCH_GRES=gpu:1", "#!/bin/sh\n#SBATCH -N2 -a 1-3%2\n#PBS -l nodes=1\n", "-d afterok:1_2+3 -m plane=2 -n4 : -G1")
	for _, row := range Sbatch.Rows() {
		f.Add("", "", "--"+row.Long+"=1")
	}
	f.Fuzz(func(t *testing.T, environment, script, args string) {
		if components, err := readBatch(environment, script, args); err == nil {
			_, _, _ = BatchEnvironment(components)
			for _, o := range components {
				if o.MinNodes < 0 || o.Tasks < 0 || o.Memory < 0 || o.MaxNodes != 0 && o.MaxNodes < o.MinNodes {
					t.Errorf("%q asks for %+v", args, o.Resources)
				}
			}
		}
		_, _ = NewParser(newCaller(Srun, environment)).Parse(strings.Fields(args))
	})
}

func BenchmarkUsualScript(b *testing.B) {
	const script = "#!/bin/bash\n#SBATCH -J train -p gpu -t 1:00:00\n#SBATCH -c 4 --mem=8G --gres=gpu:1\n#SBATCH -o %x-%j.out\n./train\n"
	for b.Loop() {
		if _, err := readBatch("HOME=/ PATH=/bin", script, "--parsable job.sh"); err != nil {
			b.Fatal(err)
		}
	}
}
