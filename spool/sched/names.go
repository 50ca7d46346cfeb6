package sched

import (
	"fmt"
	"slices"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched/feature"
	"sloop/spool/sched/place"
)

// acceptName deals with a name that the cluster does not have. Where its list is open
// the name is accepted; else the job is refused as given.
func (a *admission) acceptName(open bool, kind, name string, code job.Code, details ...string) error {
	if !open {
		return job.Refuse(code, details...)
	}
	return a.adapt(code, job.Adaptation{Rule: job.RuleName, Text: fmt.Sprintf("accepted the %s %s, which is not defined here", kind, name)})
}

func (a *admission) anyNode(test func(*cluster.Node) bool) bool {
	return slices.ContainsFunc(a.nodes, test)
}

func (a *admission) checkGRES() error {
	j := a.job
	d := place.NewDemand(&j.Resources, len(distinctHosts(j.NodeList)))
	for i, n := range d.Needs {
		known := n.Name == job.GPU || a.Open && dividesGPU(n.Name) || a.anyNode(func(node *cluster.Node) bool {
			return slices.ContainsFunc(node.GRES, func(g cluster.GRES) bool { return g.Name == n.Name })
		})
		if !known {
			if err := a.acceptName(a.Open, "generic resource", n.Name, job.ErrInvalidGRES); err != nil {
				return err
			}
		}
		if n.Name == job.Shard && !a.Open && slices.ContainsFunc(d.Needs, func(other place.Need) bool { return other.Name == job.GPU || other.Name == job.GPUMemory }) {
			return job.Refuse(job.ErrInvalidGRES)
		}
		if slices.ContainsFunc(d.Needs[:i], func(other place.Need) bool { return other.Name == n.Name && (other.Type == "" || n.Type == "") }) {
			return job.Refuse(ErrMixedGRESTypes)
		}
	}
	return nil
}

// checkLinearGRES refuses all but --gres under select/linear.
func (a *admission) checkLinearGRES() error {
	j := a.job
	if j.CPUsPerGPU > 0 || j.MemoryPer == job.PerGPU || slices.ContainsFunc(j.GRES, func(g job.GRESRequest) bool { return g.Per != job.PerNode }) {
		return job.Refuse(ErrGRESSelection)
	}
	return nil
}

func (a *admission) checkFeatures() error {
	if err := a.checkExpression(a.job.Constraint, ErrInvalidFeature); err != nil {
		return err
	}
	return a.checkExpression(a.job.Prefer, ErrInvalidPreference)
}

func (a *admission) checkExpression(text string, code job.Code) error {
	if _, err := feature.Parse(text); err != nil {
		return job.Refuse(code)
	}
	for _, name := range feature.Names(text) {
		if !a.anyNode(func(node *cluster.Node) bool { return slices.Contains(node.Features, name) }) {
			return a.acceptName(a.Open, "constraint", text, code)
		}
	}
	return nil
}

func (a *admission) checkNodeList() error { return a.checkHosts(a.job.NodeList) }

func (a *admission) checkExcluded() error {
	if err := a.checkHosts(a.job.Exclude); err != nil {
		return err
	}
	r := a.requests[0]
	if !a.how.Update && slices.ContainsFunc(r.required, func(position int) bool { return has(r.excluded, position) }) {
		return job.Refuse(ErrInvalidNodeName)
	}
	if a.Open && slices.Contains(distinctHosts(a.job.Exclude), a.nodes[0].Name) {
		return a.adapt(job.ErrNodeConfiguration, job.Adaptation{Rule: job.RuleName, Text: "runs on the node that it excludes, as there is no other"})
	}
	return nil
}

func (a *admission) checkHosts(list string) error {
	if list == "" {
		return nil
	}
	names, err := hostlist.Expand(list)
	if _, all := a.locate(names); all && err == nil {
		return nil
	}
	return a.acceptName(a.Open && err == nil, "node list", list, ErrInvalidNodeName)
}
