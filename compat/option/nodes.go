package option

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/compat/unit"
)

// readNodeLists replaces the name of a file of nodes with the nodes.
func (o *Options) readNodeLists() (err error) {
	if strings.Contains(o.Exclude, "/") {
		if o.Exclude, err = o.readNodeFile(o.Exclude); err != nil {
			return err
		}
	}
	hostFile, _ := o.caller.Lookup("SLURM_HOSTFILE")
	switch {
	case o.Given("nodefile"):
		if o.NodeList, err = o.readNodeFile(o.Text("nodefile")); err != nil {
			return rejected("Invalid --nodefile node file").after(Failure, "%v", err)
		}
	case strings.Contains(o.NodeList, "/"):
		o.NodeList, err = o.readNodeFile(o.NodeList)
	case o.NodeList == "" && hostFile != "":
		o.Distribution = &job.Distribution{Nodes: job.Arbitrary, Text: string(job.Arbitrary)}
		o.NodeList, err = o.readNodeFile(hostFile)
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
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\ufeff")) {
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
	o.MinNodes, o.MaxNodes, err = ParseNodes(text)
	return err
}

// ParseNodes reads a number of nodes, a range, or a list of the sizes that will do.
func ParseNodes(text string) (least, most int, err error) {
	if strings.ContainsAny(text, ",:") {
		sizes, ok := parseIndices(text)
		if !ok || len(sizes) == 0 {
			return 0, 0, rejected("\"%s\" is not a valid node count", text)
		}
		return int(sizes.First()), int(sizes.Last()), nil
	}
	low, high, ranged := strings.Cut(text, "-")
	if ranged && low == "" {
		low = "1"
	}
	if least, err = parseNodeCount(low); err != nil || !ranged {
		return least, least, err
	}
	if most = -1; high != "" {
		most, err = parseNodeCount(high)
	}
	if err == nil && most != 0 && most < least {
		err = rejected("Maximum node count %d is less than minimum node count %d", most, least)
	}
	return least, most, err
}

func parseNodeCount(text string) (int, error) {
	n, ok := unit.ParseCount(text)
	if !ok || n > math.MaxInt32 {
		return 0, rejected("\"%s\" is not a valid node count", text)
	}
	return int(n), nil
}
