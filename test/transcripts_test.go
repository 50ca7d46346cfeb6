package test

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"sloop/test/harness"
	"sloop/test/transcript"
)

// TestConformance plays what was recorded from Slurm, on the same cluster.
func TestConformance(t *testing.T) {
	t.Parallel()
	for name, path := range transcripts(t, "conformance/cases") {
		if readsTheClock(t, path) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := harness.New(t)
			if strings.HasPrefix(name, "slow/") {
				box = box.With("SLOOP_TIME_SCALE=6")
			}
			playRecorded(box, path)
		})
	}
}

// TestConformanceInRealTime plays the cases that must wait out a limit of a minute.
// It stands apart so that they begin early, and not behind hundreds of others.
func TestConformanceInRealTime(t *testing.T) {
	t.Parallel()
	var cases sync.WaitGroup
	for name, path := range transcripts(t, "conformance/cases") {
		if readsTheClock(t, path) {
			cases.Go(func() { t.Run(name, func(t *testing.T) { playRecorded(harness.New(t), path) }) })
		}
	}
	cases.Wait()
}

func readsTheClock(t *testing.T, path string) bool {
	return strings.Contains(path, "/slow/") && strings.Contains(readFile(t, path), "ElapsedRaw")
}

func playRecorded(box *harness.Box, path string) {
	box.WriteFile(box.Conf, readFile(box.T, "conformance/cluster.toml"))
	transcript.Check(box, path, transcript.Parse(readFile(box.T, path)), transcript.Recorded)
}

// TestScripts plays the transcripts of what is sloop's own.
func TestScripts(t *testing.T) {
	t.Parallel()
	for name, path := range transcripts(t, "scripts") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			transcript.Check(harness.New(t), path, transcript.Parse(readFile(t, path)), transcript.Written)
		})
	}
}

// transcripts maps the names of those in dir, such as "sbatch/begin", to their paths.
func transcripts(t *testing.T, dir string) map[string]string {
	paths, err := filepath.Glob(dir + "/*/*.t")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no transcripts in %s: %v", dir, err)
	}
	named := map[string]string{}
	for _, path := range paths {
		named[strings.TrimSuffix(strings.TrimPrefix(path, dir+"/"), ".t")] = path
	}
	return named
}
