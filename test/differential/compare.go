//go:build differential

package differential

import (
	"errors"
	"regexp"
	"strings"
)

// MakeTwin is the shell text that makes the twin of ./slurm.conf. On real Slurm it does nothing.
const MakeTwin = `[ -z "$SLOOP_CONF" ] || sloop init --force --from slurm.conf >/dev/null 2>&1`

// Pair is real Slurm and its twin.
type Pair struct {
	Slurm, Twin *Shell
	// OutcomeOnly compares just whether a job is refused, waits or runs.
	OutcomeOnly bool
}

// Difference is a request with the two answers to it.
type Difference struct {
	Request
	Slurm, Twin string
}

var state = regexp.MustCompile(`JobState=\w+`)

// Compare returns nil if the two agree.
func (p *Pair) Compare(r Request) (*Difference, error) {
	theirs, theirErr := p.Slurm.Ask(r)
	ours, ourErr := p.Twin.Ask(r)
	same := theirs == ours || p.OutcomeOnly && state.FindString(theirs) == state.FindString(ours)
	if err := errors.Join(theirErr, ourErr); same || err != nil {
		return nil, err
	}
	return &Difference{r, theirs, ours}, nil
}

var gpus = regexp.MustCompile(`(AllocTRES=\S*),billing=\S+|SLURM_GPUS_ON_NODE=\d+ `)

// passedOver is a job that waits although the second of its partitions has room.
var passedOver = regexp.MustCompile(`^[^\n]*PENDING Reason=(Resources|BadConstraints) .*Partition=debug,batch `)

// Deliberate reports whether docs/differences.md lists the cause.
func (d *Difference) Deliberate(site *Site) bool {
	return d.lostItsGPUs(site) || passedOver.MatchString(d.Slurm) && state.FindString(d.Twin) == "JobState=RUNNING"
}

// lostItsGPUs reports whether all is explained by select/linear, under which Slurm 26.05 grants a job no GPUs.
func (d *Difference) lostItsGPUs(site *Site) bool {
	if !strings.Contains(site.Conf(), "select/linear") || !strings.Contains(d.Twin, "SLURM_GPUS_ON_NODE") {
		return false
	}
	withoutGPUs := func(answer string) (kept string) {
		for line := range strings.Lines(answer) {
			if !strings.HasPrefix(line, " ") { // which a step's lines begin with
				kept += gpus.ReplaceAllString(line, "$1")
			}
		}
		return kept
	}
	return withoutGPUs(d.Slurm) == withoutGPUs(d.Twin)
}

// Shrink drops parts of a request for as long as the answers still differ, and not on purpose.
func (p *Pair) Shrink(site *Site, d *Difference) (*Difference, error) {
	for _, r := range d.smaller() {
		if smaller, err := p.Compare(r); err != nil {
			return nil, err
		} else if smaller != nil && !smaller.Deliberate(site) {
			return p.Shrink(site, smaller)
		}
	}
	return d, nil
}

// Transcript has Slurm's answers as a conformance case. Those of the twin are comments.
func Transcript(site *Site, differences []*Difference) string {
	var out strings.Builder
	write := func(first, others, text string) {
		for line := range strings.Lines(text) {
			out.WriteString(first + line)
			first = others
		}
	}
	write("$ ", "> ", "cat >slurm.conf <<'END'\n"+site.Conf()+"END\n")
	write("$ ", "> ", MakeTwin+"\n"+probe)
	for _, d := range differences {
		write("$ ", "", d.String()+"\n")
		write("  ", "  ", d.Slurm)
		write("# twin: ", "# twin: ", d.Twin)
	}
	return out.String()
}
