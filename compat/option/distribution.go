package option

import (
	"strconv"
	"strings"

	"sloop/compat/job"
)

func (o *Options) setDistribution(text string) (err error) {
	if size, ok := o.caller.Lookup("SLURM_DIST_PLANESIZE"); ok && strings.EqualFold(text, string(job.Plane)) {
		text += "=" + size
	}
	o.Distribution, err = parseDistribution(text)
	return err
}

// parseDistribution reads NODES[:SOCKETS[:CORES]][,Pack|NoPack] or plane=SIZE.
func parseDistribution(text string) (*job.Distribution, error) {
	var d job.Distribution
	pack := ""
	for _, item := range commaList(strings.ToLower(text)) {
		switch name, size, _ := strings.Cut(item, "="); name {
		case "pack":
			d.Pack, pack = job.Yes, name
		case "nopack":
			d.Pack, pack = job.No, name
		case string(job.Plane):
			d.Nodes, d.Text = job.Plane, name
			if d.PlaneSize, _ = strconv.Atoi(size); d.PlaneSize < 1 {
				return nil, invalid("distribution").after(Failure, "Invalid plane size or size not specified")
			}
		default:
			levels, ok := parseLevels(item)
			if !ok {
				return nil, invalid("distribution")
			}
			d.Nodes, d.Text = job.Method(levels[0]), strings.Join(levels, ":")
		}
	}
	if d.Text = strings.Trim(d.Text+","+pack, ","); d.Text == "" {
		return nil, invalid("distribution")
	}
	return &d, nil
}

// parseLevels reads the methods for nodes, sockets and cores, where * is the default.
func parseLevels(text string) (levels []string, ok bool) {
	if among(text, "arbitrary hostfile") {
		return []string{string(job.Arbitrary)}, true
	}
	levels = strings.Split(text, ":")
	for i, method := range levels {
		switch {
		case i > 2:
			return nil, false
		case method == "*" && i == 2:
			levels[i] = levels[1]
		case method == "*":
			levels[i] = string([...]job.Method{job.Block, job.Cyclic}[i])
		case !among(method, "block cyclic") && (i == 0 || method != "fcyclic"):
			return nil, false
		}
	}
	return levels, true
}
