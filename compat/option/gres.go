package option

import (
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
)

// ErrInvalidTRES refuses a generic resource, or a binding, that cannot be read.
const ErrInvalidTRES job.Code = "Invalid Trackable RESource (TRES) specification"

const gresPrefix = "gres/"

// ParseGRES reads a list of [gres/]NAME[:TYPE][:COUNT], where = may stand before
// the count. The last of a repeated resource wins.
func ParseGRES(text string, per job.Scope) ([]job.GRESRequest, error) {
	var requests []job.GRESRequest
	for _, item := range commaList(text) {
		item = strings.TrimPrefix(item, gresPrefix)
		request := job.GRESRequest{Count: 1, Per: per, Text: gresPrefix + item}
		parts := strings.Split(strings.Replace(item, "=", ":", 1), ":")
		last := parts[len(parts)-1]
		if count, counted := unit.ParseCount(last); counted && len(parts) > 1 {
			request.Count, parts = count, parts[:len(parts)-1]
		} else if len(parts) > 2 || last == "" && len(parts) > 1 {
			return nil, job.Refuse(ErrInvalidTRES)
		}
		request.Name = parts[0]
		if len(parts) > 1 {
			request.Type = parts[1]
		}
		if request.Name == "" && request.Type != "" {
			return nil, job.Refuse(ErrInvalidTRES)
		}
		if request.Name != "" {
			requests = append(requests, request)
		}
	}
	return requests, nil
}

func listGRES(_ *Options, text string) error {
	if among(text, "help list") {
		return listing(0, "Valid gres options are:\ngpu[[:type]:count]\n")
	}
	return nil
}

// asGPUs turns the value of an option such as --gpus into a list for ParseGRES.
func asGPUs(text string) string {
	items := commaList(text)
	for i, item := range items {
		items[i] = gresPrefix + job.GPU + ":" + item
	}
	return strings.Join(items, ",")
}

// collectGRES gathers every option that asks for a generic resource.
func (o *Options) collectGRES() error {
	gres := o.Text("gres")
	o.NoGRES = strings.EqualFold(gres, "none")
	if o.NoGRES {
		gres = ""
	}
	for _, list := range [...]struct {
		text string
		per  job.Scope
	}{
		{asGPUs(o.Text("gpus")), job.PerJob},
		{asGPUs(o.Text("gpus-per-node")), job.PerNode},
		{gres, job.PerNode},
		{asGPUs(o.Text("gpus-per-socket")), job.PerSocket},
		{strings.Join(o.gresPerTask(), ","), job.PerTask},
	} {
		requests, err := ParseGRES(list.text, list.per)
		if err != nil {
			return failed("%v", err)
		}
		o.GRES = append(o.GRES, requests...)
	}
	if text := o.TRESBind(); text != "" {
		o.note(job.NoteTRESBind, text)
	}
	return nil
}

// GPUs counts the GPUs that are asked for per scope.
func (o *Options) GPUs(per job.Scope) (count int) {
	for _, request := range o.GRES {
		if request.Name == job.GPU && request.Per == per {
			count += int(request.Count)
		}
	}
	return count
}
