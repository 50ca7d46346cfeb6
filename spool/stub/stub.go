// Package stub keeps the settings of a dry run, and the record of its stand-ins, in its spool.
package stub

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sloop/compat/dryrun"
	"sloop/compat/jobenv"
	"sloop/compat/sitepath"
	"sloop/spool/layout"
)

// Variable holds the Choice of a dry run.
const Variable = "SLOOP_STUB"

// Choice says what is stood in for: nothing, All, or programs, with a comma on each side of each name.
type Choice string

// All is every program that is no everyday utility, and what is missing.
const All Choice = "all"

// Current is the choice of the dry run that this process is part of.
func Current() Choice { return Choice(os.Getenv(Variable)) }

// Only is the choice of these programs.
func Only(names []string) Choice { return Choice("," + strings.Join(names, ",") + ",") }

// Names reports whether a program was chosen by its name.
func (c Choice) Names(name string) bool { return c != All && slices.Contains(c.names(), name) }

func (c Choice) names() []string {
	if c == All {
		return nil
	}
	return strings.FieldsFunc(string(c), func(r rune) bool { return r == ',' })
}

// JobScript stands in for one that a job submits, and that a stand-in would have written. It is nil if that is not called for.
func (c Choice) JobScript(path string) []byte {
	if c != All || os.Getenv("SLURM_JOB_ID") == "" {
		return nil
	}
	if info, err := os.Stat(path); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return nil
	}
	return fmt.Appendf(nil, "#!/bin/bash\nsloop_do stood_in %s %s\n", dryrun.Input, sitepath.Quote(path))
}

// mostCalls bounds the record, in bytes.
const mostCalls = 64 << 20

func callsFile(spool layout.Spool) string { return string(spool) + "/calls" }
func programs(spool layout.Spool) string  { return string(spool) + "/stubs" }

// Directories holds the stand-ins for those that cannot be made in their own place.
func Directories(spool layout.Spool) string { return string(spool) + "/directories" }

// Begin readies a spool. Real programs find the chosen ones on PATH, which run program.
func Begin(spool layout.Spool, choice Choice, program string) error {
	errs := []error{os.Mkdir(programs(spool), 0o700), os.WriteFile(string(spool)+"/utilities", []byte(utilities(choice)+"\n"), 0o600)}
	for _, name := range choice.names() {
		text := fmt.Sprintf("#!/bin/sh\nexec %s %s \"$@\"\n", sitepath.Quote(program), sitepath.Quote(name))
		errs = append(errs, os.WriteFile(filepath.Join(programs(spool), name), []byte(text), 0o700))
	}
	return errors.Join(errs...)
}

func utilities(choice Choice) string {
	names := dryrun.Utilities()
	for _, name := range choice.names() {
		names = strings.Replace(names, " "+name+" ", " ", 1)
	}
	return names
}

// Offer makes a process part of the dry run, if there is one.
func (c Choice) Offer(env *jobenv.Env, spool layout.Spool) {
	if c == "" {
		env.Unset(Variable)
		return
	}
	env.Set(Variable, string(c))
	if path := env.Get("PATH"); c != All && env.Has("PATH") && !strings.HasPrefix(path, programs(spool)+":") {
		env.Set("PATH", programs(spool)+":"+path)
	}
}

// Record appends a call.
func Record(spool layout.Spool, call *dryrun.Call) error {
	file, err := os.OpenFile(callsFile(spool), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() > mostCalls {
		return errors.Join(err, fmt.Errorf("the dry run has recorded %d MiB of calls, which is its limit", mostCalls>>20))
	}
	return json.NewEncoder(file).Encode(call)
}

// Calls returns the record.
func Calls(spool layout.Spool) (calls []dryrun.Call, err error) {
	text, err := os.ReadFile(callsFile(spool))
	if os.IsNotExist(err) {
		return nil, nil
	}
	for line := range bytes.Lines(text) {
		var call dryrun.Call
		if json.Unmarshal(line, &call) == nil { // a process may be killed in the middle of its line
			calls = append(calls, call)
		}
	}
	return calls, err
}
