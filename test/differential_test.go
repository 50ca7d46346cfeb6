//go:build differential

package test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"sloop/test/differential"
	"sloop/test/harness"
)

var (
	bootSlurm   = flag.String("slurm", os.Getenv("SLOOP_SLURM"), "the program that boots real Slurm, called as: PROGRAM --conf FILE -- bash")
	drawSeed    = flag.Uint64("draw", 1, "the seed from which clusters and requests are drawn")
	siteCount   = flag.Int("clusters", 5, "how many clusters to draw")
	drawnCount  = flag.Int("requests", 100, "how many requests to draw for each cluster")
	favoured    = flag.String("favour", "", "draw the options whose names hold this text far more often")
	answersDir  = flag.String("answers", "", "keep Slurm's answers in this directory, and ask only what is not there")
	reportDir   = flag.String("transcripts", "", "write each cluster's differences to this directory, as a transcript")
	onlyAsking  = flag.Bool("only-ask", false, "compare nothing, and only gather Slurm's answers for -answers")
	shrinking   = flag.Bool("shrink", true, "shrink each difference to the fewest options")
	twinVersion = flag.String("slurm-version", "", "the version that is booted, if it is an older one: compare only whether each job is refused, waits or runs")
)

// TestDifferential fails for each request that real Slurm and its twin answer differently.
func TestDifferential(t *testing.T) {
	if *bootSlurm == "" {
		t.Skip("-slurm names no program that boots Slurm")
	}
	var asked, agreed, deliberate atomic.Int64
	t.Cleanup(func() {
		all, same, meant := float64(asked.Load()), float64(agreed.Load()), float64(deliberate.Load())
		t.Logf("seed %d: %.0f of %.0f requests agree (%.2f%%), or %.2f%% without the %.0f that differ on purpose",
			*drawSeed, same, all, 100*same/all, 100*same/(all-meant), meant)
	})
	for number := range uint64(*siteCount) {
		t.Run(fmt.Sprint(number), func(t *testing.T) {
			t.Parallel()
			site, requests := differential.Draw(*drawSeed, number, *drawnCount, *favoured)
			pair := newPair(t, site)
			if *onlyAsking {
				for _, request := range requests {
					if _, err := pair.Slurm.Ask(request); err != nil {
						t.Fatal(err)
					}
				}
				t.Skip("nothing was compared")
			}
			var differences []*differential.Difference
			for _, request := range requests {
				difference, err := pair.Compare(request)
				switch asked.Add(1); {
				case err != nil:
					t.Fatalf("%v\n%s", err, site.Conf())
				case difference == nil:
					agreed.Add(1)
				case difference.Deliberate(site):
					deliberate.Add(1)
				default:
					differences = append(differences, shrunk(t, pair, site, difference))
				}
			}
			reportDifferences(t, fmt.Sprintf("%d-%d.t", *drawSeed, number), site, differences)
		})
	}
}

func shrunk(t *testing.T, pair *differential.Pair, site *differential.Site, difference *differential.Difference) *differential.Difference {
	if !*shrinking {
		return difference
	}
	difference, err := pair.Shrink(site, difference)
	if err != nil {
		t.Fatal(err)
	}
	return difference
}

func newPair(t *testing.T, site *differential.Site) *differential.Pair {
	ours, theirs := harness.New(t), harness.New(t)
	ours.WriteFile("slurm.conf", site.Conf())
	theirs.WriteFile("slurm.conf", site.Conf())
	slurm := exec.Command(*bootSlurm, "--conf", theirs.Path("slurm.conf"), "--", "bash")
	slurm.Dir = theirs.Work
	makeTwin := differential.MakeTwin
	if *twinVersion != "" {
		makeTwin = "echo SLURM_VERSION=" + *twinVersion + " >>slurm.conf; " + makeTwin
	}
	pair := &differential.Pair{
		Slurm: differential.NewShell(slurm, "true"), Twin: differential.NewShell(ours.Command("bash"), makeTwin), OutcomeOnly: *twinVersion != "",
	}
	err := os.Chmod(theirs.Work, 0o777) // Slurm's user is not ours
	if *answersDir != "" {
		err = errors.Join(err, pair.Slurm.Remember(filepath.Join(*answersDir, *twinVersion), site))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(pair.Slurm.Close(), pair.Twin.Close()); err != nil {
			t.Error(err)
		}
	})
	return pair
}

func reportDifferences(t *testing.T, name string, site *differential.Site, differences []*differential.Difference) {
	if differences == nil {
		return
	}
	text := differential.Transcript(site, differences)
	if *reportDir == "" {
		t.Fatalf("%d requests differ:\n%s", len(differences), text)
	}
	path := filepath.Join(*reportDir, name)
	if err := errors.Join(os.MkdirAll(*reportDir, 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Error(err)
	}
	t.Errorf("%d requests differ: see %s", len(differences), path)
}
