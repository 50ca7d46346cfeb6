package cluster

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// TrackedTRES names the resources that accounting reports on, in Slurm's order.
func (c *Cluster) TrackedTRES() []string {
	names := []string{"cpu", MemoryTRES, "energy", "node", "billing", "fs/disk", "vmem", "pages"}
	if c.HasGRES(job.GPU) {
		names = append(names, "gres/gpu", "gres/gpumem", "gres/gpuutil")
	}
	return names
}

// TRESOf is a job's size under the names of TrackedTRES.
func TRESOf(size job.Size) TRES {
	return TRES{
		"cpu": int64(size.CPUs), MemoryTRES: int64(size.Memory), "node": int64(size.Nodes),
		"billing": int64(size.Cost()), "gres/gpu": int64(size.GPUs),
	}
}

// Plus adds other, times over, to t, and returns the sum. Like append, it writes
// to t unless that is nil.
func (t TRES) Plus(other TRES, times int64) TRES {
	if t == nil {
		t = TRES{}
	}
	for name, amount := range other {
		t[name] += amount * times
	}
	return t
}

// MemoryTRES is the one resource of a TRES that is counted in megabytes.
const MemoryTRES = "mem"

// ParseTRES reads a list such as "cpu=4,mem=8G,gres/gpu=1". An amount of -1,
// with which sacctmgr lifts a limit, is kept.
func ParseTRES(text string) (TRES, error) {
	tres := TRES{}
	for item := range strings.SplitSeq(text, ",") {
		name, amount, found := strings.Cut(item, "=")
		if !found {
			return nil, fmt.Errorf(`%q is not a resource and its amount, such as "cpu=4"`, item)
		}
		if err := tres.set(strings.TrimSpace(name), strings.TrimSpace(amount)); err != nil {
			return nil, err
		}
	}
	return tres, nil
}

func (t TRES) set(name, amount string) (err error) {
	kind, rest, _ := strings.Cut(name, "/")
	kind = strings.ToLower(kind)
	switch {
	case rest == "" && slices.Contains([]string{"cpu", MemoryTRES, "node", "billing"}, kind):
		name = kind
	case rest != "" && (kind == "gres" || kind == "license"):
		name = kind + "/" + rest
	default:
		return fmt.Errorf(`%q is not a resource: use cpu, mem, node, billing, "gres/NAME" or "license/NAME"`, name)
	}
	switch {
	case amount == "-1":
		t[name] = -1
	case name == MemoryTRES:
		t[name], err = parseAmount(amount, megabyte)
		t[name] = (t[name] + megabyte - 1) / megabyte
	default:
		t[name], err = parseAmount(amount, 1)
	}
	return err
}

// String is the inverse of ParseTRES, in order of name.
func (t TRES) String() string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		amount := strconv.FormatInt(t[name], 10)
		if name == MemoryTRES {
			amount = formatAmount(t[name] * megabyte)
		}
		items = append(items, name+"="+amount)
	}
	return strings.Join(items, ",")
}

func tresSlot(field *TRES) slot {
	return slot{"resources", func(v *value) (err error) {
		text := v.text
		if v.shape == tableShape {
			pairs := make([]string, len(v.items))
			for i, item := range v.items {
				pairs[i] = item.name + "=" + item.text
			}
			text = strings.Join(pairs, ",")
		}
		*field, err = ParseTRES(text)
		if slices.Contains(slices.Collect(maps.Values(*field)), -1) {
			return errors.New("an amount cannot be negative: leave out what has no limit")
		}
		return err
	}, func() string { return quote(field.String()) }}
}

// over returns t, with the amounts that only base has.
func (t TRES) over(base TRES) TRES {
	if len(base) == 0 {
		return t
	}
	merged := maps.Clone(base)
	maps.Copy(merged, t)
	return merged
}

// TRES is an amount of each resource, under Slurm's names: "cpu", "mem" (in
// megabytes), "node", "gres/gpu", "gres/gpu:a100", "license/matlab".
type TRES map[string]int64
