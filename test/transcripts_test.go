package test

import (
	"path/filepath"
	"strings"
	"testing"

	"sloop/test/harness"
	"sloop/test/transcript"
)

// TestConformance plays what was recorded from Slurm, on the same cluster.
func TestConformance(t *testing.T) {
	t.Parallel()
	cluster := readFile(t, "conformance/cluster.toml")
	eachTranscript(t, "conformance/cases", func(t *testing.T, path string) {
		box := harness.New(t)
		box.WriteFile(box.Conf, cluster)
		// A case that waits for a limit need not wait a minute, unless it reads the clock.
		if strings.Contains(path, "/slow/") && !strings.Contains(readFile(t, path), "ElapsedRaw") {
			box = box.With("SLOOP_TIME_SCALE=6")
		}
		transcript.Check(box, path, transcript.Parse(readFile(t, path)), transcript.Recorded)
	})
}

// TestScripts plays the transcripts of what is sloop's own.
func TestScripts(t *testing.T) {
	t.Parallel()
	eachTranscript(t, "scripts", func(t *testing.T, path string) {
		transcript.Check(harness.New(t), path, transcript.Parse(readFile(t, path)), transcript.Written)
	})
}

func eachTranscript(t *testing.T, dir string, check func(t *testing.T, path string)) {
	paths, err := filepath.Glob(dir + "/*/*.t")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no transcripts in %s: %v", dir, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(path, dir+"/"), ".t"), func(t *testing.T) {
			t.Parallel()
			check(t, path)
		})
	}
}
