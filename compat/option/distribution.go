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
	d := &job.Distribution{Nodes: job.Plane, Text: string(job.Plane)}
	text = strings.ToLower(text)
	if name, size, _ := strings.Cut(text, "="); name == d.Text {
		d.PlaneSize, _ = strconv.Atoi(size)
		if d.PlaneSize < 1 {
			return nil, invalid("distribution").after(Failure, "Invalid plane size or size not specified")
		}
		return d, nil
	}
	methods, packing, _ := strings.Cut(text, ",")
	if among(text, "pack nopack") {
		methods, packing = "", text
	}
	levels, ok := parseLevels(methods)
	d = &job.Distribution{Text: strings.Trim(strings.Join(levels, ":")+","+packing, ",")}
	if len(levels) > 0 {
		d.Nodes = job.Method(levels[0])
	}
	switch packing {
	case "pack":
		d.Pack = job.Yes
	case "nopack":
		d.Pack = job.No
	default:
		ok = ok && packing == "" && len(levels) > 0
	}
	return d, require(ok, "distribution")
}

// parseLevels reads the methods for nodes, sockets and cores, where * is the default.
func parseLevels(text string) (levels []string, ok bool) {
	if among(text, "arbitrary hostfile") {
		return []string{string(job.Arbitrary)}, true
	}
	levels = strings.FieldsFunc(text, func(r rune) bool { return r == ':' })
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
