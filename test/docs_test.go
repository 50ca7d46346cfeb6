package test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sloop/test/harness"
	"sloop/test/transcript"
)

// TestDocs plays the examples of the README and of each page in docs.
func TestDocs(t *testing.T) {
	t.Parallel()
	playDocs(t, "console", harness.New)
}

// TestDocumentedClusters loads each cluster.toml that the manual shows.
func TestDocumentedClusters(t *testing.T) {
	t.Parallel()
	eachPage(t, "toml", func(t *testing.T, page string, blocks []transcript.Block) {
		box := harness.New(t)
		for _, block := range blocks {
			box.WriteFile(box.Conf, strings.Join(block.Lines, "\n")+"\n")
			if result := box.Try("scontrol reconfigure"); result.Status != 0 {
				t.Errorf("%s:%d: %s", page, block.Line, result.Stderr)
			}
		}
	})
}

// playDocs plays, page by page, the blocks whose fence says info.
func playDocs(t *testing.T, info string, newBox func(testing.TB) *harness.Box) {
	eachPage(t, info, func(t *testing.T, page string, blocks []transcript.Block) {
		var steps []transcript.Step
		for _, block := range blocks {
			steps = append(steps, block.Steps()...)
		}
		transcript.Check(newBox(t), page, steps, transcript.Documented)
	})
}

func eachPage(t *testing.T, info string, check func(t *testing.T, page string, blocks []transcript.Block)) {
	pages, err := filepath.Glob(harness.Root + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, harness.Root+"/README.md") {
		var blocks []transcript.Block
		for _, block := range transcript.Blocks(readFile(t, page)) {
			if block.Info == info {
				blocks = append(blocks, block)
			}
		}
		if len(blocks) == 0 {
			continue
		}
		t.Run(strings.TrimSuffix(filepath.Base(page), ".md"), func(t *testing.T) {
			t.Parallel()
			check(t, page, blocks)
		})
	}
}

// TestDocumentedInstall plays the README's first command, in a home with nothing in it.
func TestDocumentedInstall(t *testing.T) {
	t.Parallel()
	box := harness.NewAs(t, harness.CurrentUser(t))
	command, _, _ := strings.Cut(transcript.Blocks(readFile(t, harness.Root+"/README.md"))[0].Lines[0], "#")
	root, err := filepath.Abs(harness.Root)
	if err != nil {
		t.Fatal(err)
	}
	// Root's default prefix is the host's own, so the test names an ordinary user's.
	command = strings.Replace(command, "./install.sh", root+"/install.sh --prefix ~/.local", 1)
	toolchain, err := exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE", "GOFLAGS").Output()
	if err != nil {
		t.Fatal(err)
	}
	found := strings.Split(string(toolchain), "\n")
	box = box.With("SLOOP_SPOOL=", "SLOOP_CONF=", "PATH="+found[0]+"/bin:/usr/bin:/bin",
		"GOCACHE="+found[1], "GOMODCACHE="+found[2], "GOFLAGS="+found[3])
	box.Expect("("+command+") >log; tail -1 log; cat slurm-1.out", "Submitted batch job 1\n"+box.Run("hostname -s"))
}
