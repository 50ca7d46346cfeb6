package rehearse

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sloop/compat/filename"
	"sloop/compat/job"
)

// The document of --json. It has no times or sizes, so that equal runs give equal files.
type (
	runDocument struct {
		Passed  bool            `json:"passed"`
		Status  int             `json:"status"`
		Command commandDocument `json:"command"`
		Jobs    []jobDocument   `json:"jobs"`
		DryRun  *dryDocument    `json:"dry_run,omitempty"`
	}
	commandDocument struct {
		Argv     []string          `json:"argv"`
		Status   int               `json:"status"`
		Failure  string            `json:"failure,omitempty"`
		Findings []findingDocument `json:"findings"`
	}
	jobDocument struct {
		ID          string            `json:"id"`
		Name        string            `json:"name"`
		State       job.State         `json:"state"`
		ExitCode    int               `json:"exit_code"`
		Signal      int               `json:"signal"`
		Restarts    int               `json:"restarts"`
		Outcome     string            `json:"outcome"`
		Failed      bool              `json:"failed"`
		Why         string            `json:"why,omitempty"`
		Stdout      string            `json:"stdout,omitempty"`
		Stderr      string            `json:"stderr,omitempty"`
		Findings    []findingDocument `json:"findings"`
		Adaptations []job.Rule        `json:"adaptations"`
	}
	findingDocument struct {
		Kind    job.FindingKind `json:"kind"`
		Remark  bool            `json:"remark"`
		File    string          `json:"file,omitempty"`
		Line    int             `json:"line,omitempty"`
		Command string          `json:"command,omitempty"`
		Message string          `json:"message"`
		Fix     string          `json:"fix,omitempty"`
	}
)

func (r *rehearsal) writeJSON(v *verdict) error {
	document := runDocument{
		Passed: r.status(v) == 0, Status: r.status(v), Jobs: []jobDocument{}, DryRun: r.dryDocument(v.dry),
		Command: commandDocument{Argv: r.argv, Status: r.exit, Failure: r.commandFailure(v), Findings: r.findingDocuments(v.own)},
	}
	for _, j := range v.jobs {
		one := jobDocument{
			ID: j.label(), Name: j.Name, State: j.State, ExitCode: j.Exit.Code(), Signal: int(j.Exit.Signal()), Restarts: j.Restarts,
			Outcome: j.outcome.String(), Failed: j.outcome.bad(), Why: j.why,
			Findings: r.findingDocuments(j.Findings.All()), Adaptations: append([]job.Rule{}, j.rules()...),
		}
		if j.Kind == job.Batch && j.Allocation != nil {
			paths := filename.Paths(j.Job)
			one.Stdout, one.Stderr = r.short(paths.Stdout), r.short(paths.Stderr)
		}
		document.Jobs = append(document.Jobs, one)
	}
	text, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	return writeReport(r.real(r.json), append(text, '\n'))
}

func (r *rehearsal) findingDocuments(findings []job.Finding) []findingDocument {
	documents := []findingDocument{}
	for _, f := range findings {
		documents = append(documents, findingDocument{f.Kind, f.Remark, r.short(f.File), f.Line, f.Command, f.Text, f.Fix})
	}
	return documents
}

// checkReport refuses to replace a file that does not begin as such a report does.
func checkReport(option, path string, first byte) error {
	if !isFile(path) || strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/proc/") {
		return nil
	}
	if start := bytes.TrimLeft(startOf(path), "\ufeff \t\r\n"); len(start) > 0 && start[0] != first {
		return fmt.Errorf("%s would replace %s, which is no report", option, path)
	}
	return nil
}

func writeReport(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o666)
}
