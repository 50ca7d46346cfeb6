package monitor

import (
	"fmt"
	"slices"
)

// lowestWithNodes is the height below which the queue has the screen to itself.
const lowestWithNodes = 14

// draw returns lines that fill a screen.
func (b *board) draw(width, height int) []line {
	var lines []line
	if b.log != nil {
		b.page = max(1, height-2)
		lines = b.log.draw(width, b.page)
	} else {
		lines = []line{b.title()}
		if height >= lowestWithNodes {
			lines = b.head(width, height/4)
		}
		b.page = max(1, height-len(lines)-2)
		b.first = max(0, min(max(b.first, b.cursor-b.page+1), b.cursor, len(b.jobs)-b.page))
		rows := b.jobLines(b.jobs[b.first:min(len(b.jobs), b.first+b.page)], width)
		if chosen := 1 + b.cursor - b.first; b.chosen() != nil {
			rows[chosen] = rows[chosen].restyled(reverse, width)
		}
		lines = append(lines, rows...)
	}
	screen := make([]line, height)
	copy(screen, lines)
	screen[height-1] = b.footer()
	for i := range screen {
		screen[i] = screen[i].fit(width)
	}
	return screen
}

// overview is the whole view, for reading once.
func (b *board) overview(width int) []line {
	return append(b.head(width, len(b.nodes)), b.jobLines(b.jobs, width)...)
}

// head is all that is above the queue, with room for some nodes.
func (b *board) head(width, room int) []line {
	return slices.Concat([]line{b.title()}, b.gpuLines(), []line{nil}, b.nodeLines(width, room), []line{nil})
}

func (b *board) title() line {
	whose := ""
	if b.mine {
		whose = " of yours"
	}
	cpus, freeCPUs := 0, 0
	for _, n := range b.nodes {
		cpus += n.CPUs
		if !n.State.Unavailable() {
			freeCPUs += n.CPUs - n.UsedCPUs()
		}
	}
	return line{
		styled(bold, b.cluster),
		styled(plain, fmt.Sprintf(": %d running and %d waiting%s, %d of %d CPUs free", b.running, b.waiting, whose, freeCPUs, cpus)),
	}
}

func (b *board) footer() line {
	keys := []string{"enter", "log", "h", "hold", "r", "release", "c", "cancel", "m", "mine/all", "q", "quit"}
	switch {
	case b.cancelling != nil:
		return line{styled(red, fmt.Sprintf("Cancel job %s (%.30s)? y/n", label(b.cancelling), b.cancelling.Name))}
	case b.notice != "":
		return line{styled(yellow, b.notice)}
	case b.log != nil:
		keys = []string{"up/down", "scroll", "end", "follow", "q", "back"}
	}
	var l line
	for pair := range slices.Chunk(keys, 2) {
		l = append(l, styled(bold, pair[0]), styled(plain, " "+pair[1]+"  "))
	}
	if b.log == nil && len(b.jobs) > b.page {
		l = append(l, styled(plain, fmt.Sprintf("(%d/%d)", b.cursor+1, len(b.jobs))))
	}
	return l
}
