package nodeview

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// GrantsText lists what a job holds of a node, as in "gpu:a100:2(IDX:0-1)".
func GrantsText(grants []job.Grant) string {
	items := make([]string, len(grants))
	for i, grant := range grants {
		items[i] = fmt.Sprintf("%s:%d", strings.TrimSuffix(grant.Name+":"+grant.Type, ":"), grant.Count)
		if len(grant.Devices) > 0 {
			items[i] += "(IDX:" + Ranges(grant.Devices) + ")"
		}
	}
	return strings.Join(items, ",")
}

// GPUs counts the node's whole GPUs.
func (n *Node) GPUs() int {
	count := 0
	for _, gres := range n.GRES {
		if gres.Name == job.GPU {
			count += int(gres.Count)
		}
	}
	return count
}

// GRESText lists the node's generic resources, as in "gpu:a100:4", or is empty.
func (n *Node) GRESText() string {
	items := make([]string, len(n.GRES))
	for i, gres := range n.GRES {
		items[i] = gres.String()
	}
	return strings.Join(items, ",")
}

// UsedGRESText lists those in use, as in "gpu:a100:2(IDX:0-1)", or is empty.
func (n *Node) UsedGRESText() string {
	items := make([]string, len(n.GRES))
	for i, gres := range n.GRES {
		var used job.Grant
		for _, grant := range n.Used.GRES {
			if grant.Name == gres.Name && grant.Type == gres.Type {
				used.Count += grant.Count
				used.Devices = append(used.Devices, grant.Devices...)
			}
		}
		if gres.Name == job.GPU {
			gres.Type = cmp.Or(gres.Type, "(null)")
		}
		items[i] = gresName(gres) + ":" + strconv.FormatInt(used.Count, 10)
		if gres.Name == job.GPU {
			items[i] += "(IDX:" + cmp.Or(Ranges(used.Devices), "N/A") + ")"
		}
	}
	return strings.Join(items, ",")
}

func gresName(gres cluster.GRES) string {
	name := gres.Name
	if gres.Type != "" {
		name += ":" + gres.Type
	}
	if gres.NoConsume {
		name += ":no_consume"
	}
	return name
}

// Ranges lists the numbers of CPUs or devices, as in "0-2,5".
func Ranges(numbers []int) string {
	indices := make([]uint32, len(numbers))
	for i, number := range numbers {
		indices[i] = uint32(number)
	}
	return job.IndicesOf(indices).String()
}
