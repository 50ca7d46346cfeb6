package monitor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/job"
)

// nodeLines has a heading and at most room lines more. If the nodes do not all
// fit, the idle ones are left out first.
func (b *board) nodeLines(width, room int) []line {
	nodes, name, bar := b.nodes, len("NODE"), min(20, max(0, width-64)/2)
	if len(nodes) > room {
		nodes = slices.Clone(nodes)
		slices.SortStableFunc(nodes, func(a, b *nodeview.Node) int { return cmp.Compare(idleness(a), idleness(b)) })
		nodes = nodes[:max(0, room-1)]
	}
	for _, n := range nodes {
		name = min(16, max(name, len(n.Name)))
	}
	heading := line{left(bold, "NODE", name), left(bold, "STATE", 9), left(bold, "CPUS USED", bar+10), left(bold, "MEMORY USED", bar+14)}
	if stock(b.nodes...) != nil {
		heading = append(heading, styled(bold, "FREE GPUS"))
	}
	lines := []line{heading}
	for _, n := range nodes {
		state, _ := n.State.Words()
		colour := plain
		if n.State.Unavailable() {
			colour = red
		}
		lines = append(lines, slices.Concat(line{
			left(plain, n.Name, name), left(colour, state, 9),
			gauge(int64(n.UsedCPUs()), int64(n.CPUs), bar), left(plain, fmt.Sprintf("%d/%d", n.UsedCPUs(), n.CPUs), 7),
			gauge(int64(n.UsedMemory()), int64(n.Memory), bar), left(plain, gigabytes(n.UsedMemory())+"/"+gigabytes(n.Memory)+"G", 11),
		}, stockText(stock(n)), line{styled(red, n.Reason)}))
	}
	if more := len(b.nodes) - len(nodes); more > 0 {
		lines = append(lines, line{styled(plain, fmt.Sprintf("and %d more: see sinfo", more))})
	}
	return lines
}

func idleness(n *nodeview.Node) int {
	if n.State == nodeview.Idle {
		return 1
	}
	return 0
}

// gauge rounds up, so that any use shows.
func gauge(used, total int64, width int) span {
	filled := 0
	if total > 0 {
		filled = int(min((used*int64(width)+total-1)/total, int64(width)))
	}
	return styled(green, "["+strings.Repeat("|", filled)+strings.Repeat(" ", width-filled)+"] ")
}

func gigabytes(size job.Megabytes) string {
	if size >= 100<<10 {
		return fmt.Sprint(size >> 10)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(size)/1024), ".0")
}
