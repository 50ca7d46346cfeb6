package option

import (
	"strings"
)

// setNodeShape reads -B, whose every part is a number, a range or *.
func (o *Options) setNodeShape(text string) (err error) {
	shape := o.topology()
	parts := strings.Split(text, ":")
	for i, count := range []*int{&shape.SocketsPerNode, &shape.CoresPerSocket, &shape.ThreadsPerCore} {
		if *count = 0; i >= len(parts) || parts[i] == "" || parts[i] == "*" {
			continue
		}
		least, _, _ := strings.Cut(parts[i], "-")
		if *count, err = parseInt(least, [...]string{"first", "second", "third"}[i]+" arg of -B", 0); err != nil {
			return err
		}
	}
	return nil
}

func (o *Options) settleHint() error {
	if !o.Given("hint") {
		return nil
	}
	for _, rival := range []string{"ntasks-per-core", "threads-per-core", "extra-node-info"} {
		if o.typed(rival) || o.Given(rival) && !o.typed("hint") {
			o.forget("hint")
			return nil
		}
	}
	for hint := range strings.SplitSeq(o.Text("hint"), ",") {
		switch strings.ToLower(hint) {
		case "compute_bound", "nomultithread":
			o.topology().ThreadsPerCore = 1
		case "memory_bound":
			o.topology().CoresPerSocket, o.Topology.ThreadsPerCore = 1, 1
		case "multithread":
		case "help":
			return listing(1, "--hint takes compute_bound, memory_bound, multithread or nomultithread.\n")
		default:
			return failed("unrecognized --hint argument \"%s\", see --hint=help", hint)
		}
	}
	return nil
}
