package live_test

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var plantFlag = flag.Bool("plant", false, "build the simulator with each planted fault, and see that it is found")

// plantedFaults each change one place in the source.
var plantedFaults = []struct{ name, file, sound, faulty, invariant string }{
	{
		"an index misses a change", "arrays.go",
		"delete(a.tasks, index)", "_ = index", indexesAreTrue,
	}, {
		"a change is not written", "records.go",
		"return j.DerivedExit != old.DerivedExit", "return false", replayEqualsMemory,
	}, {
		"a suspended job's memory is given away", "../sched/ledger.go",
		"return false, o.victims[e.job.ID] == cluster.PreemptSuspend", "return false, false", nothingOverbooked,
	}, {
		"an end that cannot be read counts as met", "dependencies.go",
		"case end == endUnknown:\n\t\treturn unfulfilled, 0", "case end == endUnknown:\n\t\treturn met, 0", dependenciesHold,
	}, {
		"the job of a killed supervisor counts as never launched", "supervisors.go",
		"case exit.LastStatus == nil && exit.Launched:", "case false:", runsOnce,
	}, {
		"a supervisor retires before its result is written", "supervisors.go",
		"case o.Retire && q.writeErr != nil:", "case false:", nothingUndone,
	}, {
		"the end of a job does not wake the scheduler", "records.go",
		"q.countPins(old, -1)", "q.countPins(old, -1)\n\t\treturn", noIdleWait,
	}, {
		"a success counts as a failure", "dependencies.go",
		"case t.whole():\n\t\treturn succeeded", "case t.whole() && c.Type == job.AfterOK:\n\t\treturn didNotSucceed\n\tcase t.whole():\n\t\treturn succeeded", noIdleWait,
	}, {
		"an update drops its dependency", "update_fields.go",
		"a.job.Dependency, err = a.q.resolveDependency(a.job, asked)", "a.job.Dependency = nil\n\t_, err = a.q.resolveDependency(a.job, asked)", dependenciesHold,
	}, {
		"no command is woken", "records.go",
		"q.effects.Changed = append(q.effects.Changed, j.Family())", "", waitersAreWoken,
	}, {
		"a shape leaves out the disk", "../sched/shape.go",
		"asked := amountsOf(j)\n\tr.Memory", "asked := amountsOf(j)\n\tr.TmpDisk = 0\n\tr.Memory", noIdleWait,
	},
}

// A simulator that finds nothing may only be blind.
func TestPlantedFaultsAreFound(t *testing.T) {
	if !*plantFlag {
		t.Skip("it compiles the queue once for each fault: give -plant")
	}
	for _, fault := range plantedFaults {
		t.Run(fault.name, func(t *testing.T) {
			source, err := os.ReadFile(fault.file)
			if err != nil || strings.Count(string(source), fault.sound) != 1 {
				t.Fatalf("%s does not hold %q once: %v", fault.file, fault.sound, err)
			}
			changed, overlay := filepath.Join(t.TempDir(), "changed.go"), filepath.Join(t.TempDir(), "overlay.json")
			replacement, _ := json.Marshal(map[string]map[string]string{"Replace": {fault.file: changed}}) // strings always encode
			for path, text := range map[string]string{changed: strings.Replace(string(source), fault.sound, fault.faulty, 1), overlay: string(replacement)} {
				if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			output, _ := exec.Command("go", "test", "-vet=off", "-overlay", overlay, ".", "-run", "Simulation$", "-events", "3000000").CombinedOutput()
			before, _, found := strings.Cut(string(output), ": "+fault.invariant+": ")
			if !found {
				t.Fatalf("the simulator did not say %q:\n%s", fault.invariant, output)
			}
			t.Log("found at " + before[strings.LastIndex(before, "seed "):])
		})
	}
}
