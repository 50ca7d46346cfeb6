package option

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/directive"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/compat/release"
	"sloop/compat/unit"
)

// readNodeLists replaces the name of a file of nodes with the nodes.
func (o *Options) readNodeLists() (err error) {
	if strings.Contains(o.Exclude, "/") {
		o.Exclude, err = o.readNodeFile(o.Exclude)
		if err != nil {
			return err
		}
	}
	hostFile, _ := o.caller.Lookup("SLURM_HOSTFILE")
	switch {
	case o.Given("nodefile"):
		o.NodeList, err = o.readNodeFile(o.Text("nodefile"))
		if err != nil {
			return rejected("Invalid --nodefile node file").after(Failure, "%v", err)
		}
	case strings.Contains(o.NodeList, "/"):
		o.NodeList, err = o.readNodeFile(o.NodeList)
	case o.NodeList == "" && hostFile != "":
		o.Distribution = &job.Distribution{Nodes: job.Arbitrary, Text: string(job.Arbitrary)}
		if !strings.Contains(hostFile, "/") {
			hostFile = "./" + hostFile
		}
		o.NodeList, err = o.readNodeFile(hostFile)
		if err != nil {
			return failed("Failure getting NodeNames from hostfile").after(Failure, "%v", err)
		}
	}
	return err
}

// readNodeFile reads names, or NAME*COUNT, set off by commas or lines. A # begins a comment.
func (o *Options) readNodeFile(path string) (string, error) {
	content, err := o.caller.ReadFile(path)
	if err != nil {
		return "", failed("slurm_allocate_resources error opening file %s, %s", path, message.Strerror(err))
	}
	var names []string
	for line := range strings.Lines(strings.TrimPrefix(string(content), directive.ByteOrderMark)) {
		line, _, _ = strings.Cut(line, "#")
		for _, item := range commaList(strings.TrimSpace(line)) {
			name, times, _ := strings.Cut(strings.TrimSpace(item), "*")
			count, _ := strconv.Atoi(times)
			if count > hostlist.MaxNames-len(names) {
				return "", failed("Too many nodes in %s", path)
			}
			names = append(names, slices.Repeat([]string{name}, max(count, 1))...)
		}
	}
	if names == nil {
		return "", failed("Hostlist is empty!")
	}
	return strings.Join(names, ","), nil
}

func (o *Options) setNodes(text string) (err error) {
	if strings.ContainsAny(text, ",:") && !o.has(release.ListsNodeCounts) {
		return rejected("\"%s\" is not a valid node count", text)
	}
	o.NodeCounts = nil
	o.MinNodes, o.MaxNodes, err = ParseNodes(text)
	if err == nil && strings.ContainsAny(text, ",:") {
		if sizes := parseSizes(text); sizes.Len() <= o.MaxNodes-o.MinNodes {
			o.NodeCounts = sizes
		}
	}
	return err
}

// ParseNodes reads a number of nodes, a range, or a list of the sizes that will do.
func ParseNodes(text string) (least, most int, err error) {
	if strings.ContainsAny(text, ",:") {
		sizes := parseSizes(text)
		if len(sizes) == 0 {
			return 0, 0, rejected("\"%s\" is not a valid node count", text)
		}
		return int(sizes.First()), int(sizes.Last()), nil
	}
	low, high, ranged := strings.Cut(text, "-")
	if ranged && low == "" {
		low = "1"
	}
	least, err = parseNodeCount(low)
	if err != nil || !ranged {
		return least, least, err
	}
	most = -1
	if high != "" {
		most, err = parseNodeCount(high)
	}
	if err == nil && most != 0 && most < least {
		err = rejected("Maximum node count %d is less than minimum node count %d", most, least)
	}
	return least, most, err
}

// parseSizes reads a list of numbers of nodes. In Slurm, a range with a step stops short of its end.
func parseSizes(text string) job.Indices {
	sizes, _ := parseIndices(text) // A bad list has no sizes.
	bounds, _, stepped := strings.Cut(text, ":")
	if _, end, _ := strings.Cut(bounds, "-"); stepped && sizes.Len() > 1 && end == strconv.Itoa(int(sizes.Last())) {
		return sizes.Without(sizes.Last())
	}
	return sizes
}

func parseNodeCount(text string) (int, error) {
	n, ok := unit.ParseCount(text)
	if !ok || n > math.MaxInt32 {
		return 0, rejected("\"%s\" is not a valid node count", text)
	}
	return int(n), nil
}

func distinctNodes(names []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(names), hostlist.Compare))
}
