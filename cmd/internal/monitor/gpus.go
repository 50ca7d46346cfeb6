package monitor

import (
	"cmp"
	"fmt"
	"slices"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/job"
)

// gpuStock is the GPUs of one type.
type gpuStock struct {
	kind        string
	free, total int64
}

// stock counts the GPUs of nodes by type. One is free if no job has any of it,
// and its node takes jobs.
func stock(nodes ...*nodeview.Node) []gpuStock {
	var stocks []gpuStock
	for _, n := range nodes {
		device := 0
		for _, gres := range n.GRES {
			if gres.Name != job.GPU {
				continue
			}
			kind := cmp.Or(gres.Type, job.GPU)
			i := slices.IndexFunc(stocks, func(s gpuStock) bool { return s.kind == kind })
			if i < 0 {
				i, stocks = len(stocks), append(stocks, gpuStock{kind: kind})
			}
			for range gres.Count {
				taken := slices.ContainsFunc(n.Used.GRES, func(g job.Grant) bool { return slices.Contains(g.Devices, device) })
				device++
				if !taken && !n.State.Unavailable() {
					stocks[i].free++
				}
			}
			stocks[i].total += gres.Count
		}
	}
	return stocks
}

func stockText(stocks []gpuStock) line {
	var l line
	for _, s := range stocks {
		colour := green
		if s.free == 0 {
			colour = red
		}
		l = append(l, styled(colour, fmt.Sprintf("%s %d/%d  ", s.kind, s.free, s.total)))
	}
	return l
}

func (b *board) gpuLines() []line {
	stocks := stock(b.nodes...)
	if stocks == nil {
		return nil
	}
	return []line{append(line{styled(plain, "Free GPUs: ")}, stockText(stocks)...)}
}
