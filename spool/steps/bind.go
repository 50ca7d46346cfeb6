package steps

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// binding is the value of --cpu-bind or --gpu-bind, less "verbose" and "quiet".
type binding struct {
	text, kind string
	// items is the list of a map or a mask, with "X*N" written out.
	items []string
}

func parseBinding(text string) binding {
	head, list, _ := strings.Cut(text, ":")
	b := binding{text: text}
	for word := range strings.SplitSeq(strings.ToLower(head), ",") {
		if !slices.Contains([]string{"v", "verbose", "q", "quiet"}, word) {
			b.kind = word
		}
	}
	for item := range strings.SplitSeq(list, ",") {
		item, timesText, _ := strings.Cut(item, "*")
		if item == "" || item[0] < '0' || item[0] > '9' && !strings.HasPrefix(b.kind, "mask") {
			continue
		}
		times, _ := strconv.Atoi(timesText) // without a count, the item stands once
		for range min(max(times, 1), job.MaxStepTasks-len(b.items)) {
			b.items = append(b.items, item)
		}
	}
	return b
}

// count is the number in a binding such as "per_task:2".
func (b binding) count() int {
	if len(b.items) == 0 {
		return 1
	}
	count, _ := strconv.ParseInt(b.items[0], 10, 32) // srun has refused what is no number
	return max(int(count), 1)
}

// listed returns those of have that a map or a mask gives to a node's nth task.
func (b binding) listed(nth int, have []int) []int {
	if len(b.items) == 0 {
		return nil
	}
	item := b.items[nth%len(b.items)]
	if strings.HasPrefix(b.kind, "map") {
		number, _ := strconv.ParseInt(item, 0, 32)
		return slices.DeleteFunc(slices.Clone(have), func(n int) bool { return n != int(number) })
	}
	return slices.DeleteFunc(slices.Clone(have), func(n int) bool { return !hasBit(item, n) })
}

// hasBit reads one bit of a hexadecimal mask of any length.
func hasBit(mask string, bit int) bool {
	at := len(mask) - 1 - bit/4
	if at < 0 {
		return false
	}
	digit, err := strconv.ParseUint(mask[at:at+1], 16, 4)
	return err == nil && digit>>(bit%4)&1 == 1
}

// bind gives each task its part of its node's share.
func (p *Pool) bind(want *demand, lease *Lease, ranks []int) {
	cpuBinding, gpuBinding := parseBinding(want.CPUBind), parseBinding(want.GPUBind)
	lease.Tasks = make([]job.TaskPlace, len(ranks))
	placed := make([]int, len(lease.Shares))
	for rank, at := range ranks {
		share, nth := lease.Shares[at], placed[at]
		gpus := GPUsOf(share)
		if have := p.nodes[lease.Nodes[at]].gpusIn(lease.holds[at].takes); len(have) > 0 {
			gpus = lease.bindGPUs(gpuBinding, rank, nth, have)
		}
		lease.Tasks[rank] = job.TaskPlace{Node: at, CPUs: want.bindCPUs(cpuBinding, nth, share), GPUs: gpus}
		placed[at]++
	}
}

// bindGPUs falls back on the first GPU, with a warning, for a task that would get none.
func (l *Lease) bindGPUs(b binding, rank, nth int, have []int) []int {
	gpus := b.gpus(nth, have)
	if b.kind == "per_task" && len(gpus) < b.count() {
		l.warn(rank, "Not enough gres to bind %d per task", b.count())
	}
	if b.kind == "single" && len(have) > 1 && nth >= len(have)*b.count() {
		l.warn(rank, "_get_single_usable_gres Can't find free slot for local_proc_id = %d, continue using block distribution", nth)
		return runOf(have, nth, 1)
	}
	if len(gpus) > 0 {
		return asSet(gpus)
	}
	l.warn(rank, "Bind request gres/gpu:%.200s does not specify any devices within the "+
		"allocation for task %d. Binding to the first device in the allocation instead.", b.text, nth)
	return have[:1]
}

func (l *Lease) warn(rank int, format string, args ...any) {
	l.Warnings = append(l.Warnings, Warning{rank, fmt.Sprintf(format, args...)})
}

// gpus returns the GPUs of a node's nth task, which may be none.
func (b binding) gpus(nth int, have []int) []int {
	switch b.kind {
	case "per_task":
		return have[min(nth*b.count(), len(have)):min((nth+1)*b.count(), len(have))]
	case "single":
		return runOf(have, nth/b.count(), 1)
	case "map_gpu", "mask_gpu":
		return b.listed(nth, have)
	}
	return have
}

// bindCPUs returns the CPUs of a node's nth task. Left to itself, Slurm binds tasks
// only where they fill the step's share exactly.
func (d *demand) bindCPUs(b binding, nth int, share job.Share) []int {
	switch b.kind {
	case "map_cpu", "mask_cpu":
		if listed := b.listed(nth, share.CPUs); len(listed) > 0 {
			return listed
		}
	case "cores", "core", "threads", "thread", "rank":
		return runOf(share.CPUs, nth, d.cpusPerTask())
	case "":
		if share.Tasks*d.cpusPerTask() == len(share.CPUs) && !d.Launcher {
			return runOf(share.CPUs, nth, d.cpusPerTask())
		}
	}
	return share.CPUs
}

// runOf returns the nth run of so many of numbers, going round, as a sorted set.
func runOf(numbers []int, nth, length int) []int {
	run := make([]int, min(length, len(numbers)))
	for i := range run {
		run[i] = numbers[(nth*length+i)%len(numbers)]
	}
	return asSet(run)
}

func asSet(numbers []int) []int { return slices.Compact(slices.Sorted(slices.Values(numbers))) }
