package check

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sloop/compat/option"
)

// command is a line of the script's body.
type command struct {
	line int
	text string
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// words are the runs of letters, digits and underscores in text.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// hereDocumentEnd returns the word that ends the here-document that c opens, or "".
func (c command) hereDocumentEnd() string {
	_, after, found := strings.Cut(c.text, "<<")
	after = strings.TrimLeft(after, `- '"\`)
	if !found || after == "" || !unicode.IsLetter(rune(after[0])) && after[0] != '_' {
		return ""
	}
	return after[:strings.IndexAny(after+" ", " \t'\"|;&<>)")]
}

// mayLaunch errs towards yes: a script that reads its own size, runs things side
// by side or calls another script is taken to know what it is doing.
func (c command) mayLaunch() bool {
	const launchers = "srun ibrun aprun jsrun charmrun orterun prterun torchrun horovodrun ssh pdsh clush " +
		"parallel xargs ray dask deepspeed accelerate launcher distributed snakemake nextflow make"
	for _, word := range words(strings.ToLower(c.text)) {
		if slices.Contains(strings.Fields(launchers), word) || containsAny(word, "mpirun", "mpiexec") ||
			strings.HasPrefix(word, "slurm_") && containsAny(word, "tasks", "nprocs", "node") {
			return true
		}
	}
	code, _, _ := strings.Cut(c.text, " #")
	fields := strings.Fields(code)
	if len(fields) == 0 {
		return false
	}
	first := strings.TrimPrefix(fields[0], `"`)
	inBackground := slices.ContainsFunc(fields, func(f string) bool { return strings.HasSuffix(f, "&") && !strings.HasSuffix(f, "&&") })
	return inBackground || strings.HasPrefix(first, "$") || strings.HasSuffix(first, ".sh") || slices.Contains([]string{"sh", "bash", "eval", "exec"}, first)
}

func (r *review) checkLauncher(o *option.Options, body []command) {
	if len(body) == 0 || slices.ContainsFunc(body, command.mayLaunch) {
		return
	}
	switch tasks := r.lineOfAny("ntasks", "ntasks-per-node"); {
	case o.MinNodes > 1:
		r.add(cmp.Or(r.lineOfAny("nodes", "nodelist"), 1), Warning, ruleNoLauncher,
			fmt.Sprintf("the job has %d nodes, but nothing starts a program on any but the first", o.MinNodes),
			"start the program with srun or mpirun, or ask for one node")
	case o.Tasks > 1 && tasks != 0:
		r.add(tasks, Warning, ruleNoLauncher, fmt.Sprintf("the job has %d tasks, but its commands run only once", o.Tasks),
			fmt.Sprintf("start the program with srun or mpirun; for one program with threads, ask for --cpus-per-task=%d", o.Tasks*max(o.CPUsPerTask, 1)))
	}
}

func (r *review) checkOwnPath(body []command) {
	if bytes.Contains(r.text, []byte("SLURM_SUBMIT_DIR")) || bytes.Contains(r.text, []byte("scontrol show")) {
		return
	}
	for _, c := range body {
		_, afterDirname, _ := strings.Cut(c.text, "dirname")
		if containsAny(afterDirname, "$0", "${0}", "BASH_SOURCE") || containsAny(c.text, "${0%/*}", "${BASH_SOURCE%/*}", "${BASH_SOURCE[0]%/*}") {
			r.add(c.line, Warning, ruleOwnPath, "a job runs a copy of its script, so this is not the directory that the script is kept in",
				"use $SLURM_SUBMIT_DIR, the directory that sbatch was called in")
			return
		}
	}
}
