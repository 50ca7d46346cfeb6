package monitor

import (
	"slices"
	"strings"
	"testing"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/job"
	"sloop/spool/cluster"
)

const noon = job.Time(1_800_014_400_000)

func busyBoard() *board {
	node := &nodeview.Node{
		Node:  &cluster.Node{Name: "gpu1", CPUs: 4, Memory: 8192, GRES: []cluster.GRES{{Name: job.GPU, Type: "a100", Count: 2}}},
		Used:  job.Share{GRES: []job.Grant{{Name: "shard", Count: 1, Devices: []int{1}}}},
		State: nodeview.Mixed,
	}
	b := &board{now: noon, cluster: "test", nodes: slices.Repeat([]*nodeview.Node{node}, 9)}
	for id := range job.ID(40) {
		b.jobs = append(b.jobs, &job.Job{
			ID: id + 1, State: job.Pending, StartTime: noon.Add(job.Span(id) * job.Minute),
			Request: job.Request{Name: "日本語\x1b]0;title\a", TimeLimit: 10},
		})
	}
	return b
}

func TestEveryScreenIsFilledExactly(t *testing.T) {
	b := busyBoard()
	for _, k := range []key{keyHome, keyEnd, "c", "n", keyEnter} {
		b.press(k)
		for width := 1; width < 200; width += 13 {
			for height := 1; height < 50; height += 6 {
				lines := b.draw(width, height)
				wrong := func(l line) bool { return l.width() != width || strings.ContainsAny(l.String(), "\x1b\a") }
				if len(lines) != height || slices.ContainsFunc(lines, wrong) {
					t.Fatalf("after %q, %dx%d has %q", k, width, height, lines)
				}
			}
		}
	}
}

func TestCursorStaysOnScreenAndOnItsJob(t *testing.T) {
	b := busyBoard()
	b.press(keyEnd)
	b.setJobs(b.jobs[5:])
	chosen := func(l line) bool { return l[0].style == reverse && strings.HasPrefix(l.String(), "40 ") }
	if lines := b.draw(80, 24); !slices.ContainsFunc(lines, chosen) {
		t.Errorf("job 40 is not chosen in %q", lines)
	}
}

func TestSharedGPUIsNotFree(t *testing.T) {
	if got, want := stock(busyBoard().nodes...), []gpuStock{{"a100", 9, 18}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTimeline(t *testing.T) {
	running := &job.Job{State: job.Running, StartTime: noon.Add(-job.Hour), Request: job.Request{TimeLimit: 75}}
	planned := &job.Job{State: job.Pending, StartTime: noon.Add(15 * job.Minute), Request: job.Request{TimeLimit: 30}}
	endless := &job.Job{State: job.Running, StartTime: noon, Request: job.Request{TimeLimit: job.Unlimited}}
	line := newTimeline([]*job.Job{running, planned, endless}, noon, 20)
	got := []string{line.scale(), line.bar(running), line.bar(planned), line.bar(endless)}
	if want := []string{"now      +30m    +1h", "=====", "     ----------", "===================>"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnknownSequencesAreNotCommands(t *testing.T) {
	if got, want := decodeKeys("j\x1b[A\x1b[?1;2c\x1b[1;5h\x1bOB\x1b[6~\x1b"), []key{"j", keyUp, keyDown, keyPageDown, keyEscape}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
