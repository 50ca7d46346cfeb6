package scontrol

import (
	"errors"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/hostlist"
	"sloop/compat/job"
)

func (s *session) showNodes(args []string) error {
	state, err := s.cluster()
	if err != nil {
		return err
	}
	nodes := nodeview.Of(state, now())
	if !s.all {
		nodes = withoutHiddenPartitions(nodes)
	}
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.Name
	}
	wanted := names
	if len(args) > 0 {
		wanted, err = s.expand(args[0])
		if err != nil {
			s.call.Sayf("unable to parse node list %s", args[0])
			return errors.New("hostlist_shift_dims: no hostlist given")
		}
	}
	var found []*nodeview.Node
	for _, name := range wanted {
		switch i, ok := slices.BinarySearchFunc(names, name, hostlist.Compare); {
		case !ok:
			err = s.missing("Node %s not found", name)
		case s.dump.Wanted():
			found = append(found, nodes[i])
		default:
			s.print(s.describeNode(nodes[i], state.Started))
		}
	}
	s.dumped(state, func(d *dump.Document) { d.Nodes(found, state.Started) })
	return err
}

func (s *session) describeNode(n *nodeview.Node, started job.Time) record {
	host, available := nodeview.Host(), listOr(n.AvailableFeatures(), "(null)")
	var r record
	r.add("NodeName=%s Arch=%s CoresPerSocket=%d ", n.Name, host.Arch, n.CoresPerSocket())
	r.add("CPUAlloc=%d CPUEfctv=%d CPUTot=%[2]d CPULoad=%.2f", n.UsedCPUs(), n.CPUs, host.Load)
	r.add("AvailableFeatures=%s", available)
	r.add("ActiveFeatures=%s", listOr(n.Features, either(len(n.InactiveFeatures) > 0, "", "(null)")))
	r.add("Gres=%s", orNull(n.GRESText()))
	if s.details {
		r.add("GresDrain=N/A")
		r.addAny("GresUsed", n.UsedGRESText())
	}
	r.add("NodeAddr=%s NodeHostName=%[1]s Version=%s", n.Name, cli.SlurmVersion())
	r.add("OS=%s ", host.OS)
	r.add("RealMemory=%d AllocMem=%d FreeMem=%d Sockets=%d Boards=1", n.Memory, n.UsedMemory(), host.FreeMemory, n.Sockets)
	r.add("State=%s ThreadsPerCore=%d TmpDisk=%d Weight=%d Owner=N/A MCS_label=N/A",
		strings.Join(n.State.Names(), "+"), n.ThreadsPerCore, n.TmpDisk, n.Weight)
	if len(n.Partitions) > 0 {
		r.add("Partitions=%s ", strings.Join(n.PartitionNames(), ","))
	}
	r.add("BootTime=%s SlurmdStartTime=%s", s.date(host.Booted), s.date(started))
	r.add("LastBusyTime=%s ResumeAfterTime=None SuspendTime=INFINITE", s.date(started))
	r.add("CfgTRES=%s", n.TRES())
	r.add("AllocTRES=%s", n.UsedTRES())
	r.add("CurrentWatts=0 AveWatts=0")
	if n.Reason != "" {
		r.add("Reason=%s [%s@%s]", n.Reason, n.ReasonUser, s.date(n.ReasonTime))
	}
	r.addAny("Comment", n.Comment)
	r.addAny("Extra", n.Extra)
	r.addAny("ReservationName", n.Reservation)
	return r
}

// withoutHiddenPartitions takes those from the nodes, and leaves out a node that is in no others.
func withoutHiddenPartitions(nodes []*nodeview.Node) []*nodeview.Node {
	return slices.DeleteFunc(nodes, func(n *nodeview.Node) bool {
		had := len(n.Partitions)
		n.Partitions = slices.DeleteFunc(n.Partitions, nodeview.Hidden)
		return had > 0 && len(n.Partitions) == 0
	})
}
