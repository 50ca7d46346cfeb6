package cluster

import (
	"fmt"
	"slices"
	"strings"

	"sloop/compat/job"
)

const noConsume = "no_consume"

// ParseGRES reads a node's generic resource: NAME[:TYPE][:no_consume][:COUNT].
func ParseGRES(text string) (GRES, error) {
	parts := strings.Split(text, ":")
	gres := GRES{Name: parts[0], Count: 1}
	parts = parts[1:]
	if len(parts) > 0 {
		if count, err := parseAmount(parts[len(parts)-1], 1); err == nil {
			gres.Count, parts = count, parts[:len(parts)-1]
		}
	}
	if i := slices.Index(parts, noConsume); i >= 0 {
		gres.NoConsume, parts = true, slices.Delete(parts, i, i+1)
	}
	if len(parts) == 1 {
		gres.Type = parts[0]
	}
	if _, err := parseName(text); err != nil || gres.Name == "" || len(parts) > 1 || strings.HasPrefix(gres.Type, "-") {
		return GRES{}, fmt.Errorf(`%q is not a resource such as "gpu:2" or "gpu:a100:4"`, text)
	}
	return gres, nil
}

// String is the inverse of ParseGRES.
func (g GRES) String() string {
	text := g.Name
	if g.Type != "" {
		text += ":" + g.Type
	}
	if g.NoConsume {
		text += ":" + noConsume
	}
	return text + ":" + formatAmount(g.Count)
}

// GRES is a generic resource of a node. A node's GPUs are numbered from 0, in
// the order of its list.
type GRES struct {
	Name  string
	Type  string
	Count int64
	// NoConsume is a resource that jobs require but do not use up.
	NoConsume bool
}

// HasGRES reports whether any node has the generic resource.
func (c *Cluster) HasGRES(name string) bool {
	return slices.ContainsFunc(c.Nodes, func(n Node) bool {
		return slices.ContainsFunc(n.GRES, func(g GRES) bool { return g.Name == name })
	})
}

// hostGRES offers real GPUs whole, in shards and by their memory.
func hostGRES(gpus []HostGPU, shardsPerGPU int) []GRES {
	var offered []GRES
	var memory job.Megabytes
	gpus = slices.DeleteFunc(slices.Clone(gpus), func(gpu HostGPU) bool { return gpu.Withheld != "" })
	for i, gpu := range gpus {
		if i == 0 || gpu.Type != gpus[i-1].Type {
			offered = append(offered, GRES{Name: job.GPU, Type: gpu.Type})
		}
		offered[len(offered)-1].Count++
		memory += gpu.Memory
	}
	offered = append(offered, GRES{Name: job.Shard, Count: int64(shardsPerGPU * len(gpus))}, GRES{Name: job.GPUMemory, Count: memory.Bytes()})
	offered = slices.DeleteFunc(offered, func(g GRES) bool { return g.Count == 0 })
	if len(offered) == 0 {
		return nil
	}
	return offered
}
