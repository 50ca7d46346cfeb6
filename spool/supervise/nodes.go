package supervise

import (
	"errors"
	"net/netip"
	"os"
	"slices"
	"strconv"

	"sloop/compat/job"
	"sloop/compat/sitepath"
	"sloop/runner"
	"sloop/runner/choose"
	"sloop/runner/view"
	"sloop/spool/site"
)

// nodes are a job's nodes, as its processes find them.
type nodes struct {
	// names are those of all the job's components, the script's node first.
	names     []string
	addresses map[string]netip.Addr
	// separate is set where each should have its own name, address and TMPDIR.
	separate bool
	// entered is set where processes are started on the hosts of a runner.View.
	entered bool
	// private is set where those are on a network of their own.
	private bool
}

// maxNetworkNodes is the most nodes that get a network of their own.
const maxNetworkNodes = 64

// unwanted is a reason to do without namespaces where the host would allow them.
type unwanted string

func (u unwanted) Error() string { return string(u) }

func isUnwanted(err error) bool { return errors.As(err, new(unwanted)) }

// planNodes decides whether the nodes are to differ. A job with one pays nothing.
func (a *attempt) planNodes() {
	a.nodes.names = job.NodeNames(a.job().Allocation.Shares)
	for _, c := range a.components[1:] {
		for _, name := range job.NodeNames(c.job.Allocation.Shares) {
			if !slices.Contains(a.nodes.names, name) {
				a.nodes.names = append(a.nodes.names, name)
			}
		}
	}
	a.nodes.separate = len(a.nodes.names) > 1
}

// obstacle says why the job can have no namespaces, if it cannot.
func (a *attempt) obstacle() error {
	if !a.setting.Runner.Namespaces {
		return unwanted("namespaces are turned off in cluster.toml")
	}
	if program := a.programThatNeedsIDs(); program != "" {
		return unwanted(program + " would not work in a user namespace")
	}
	return choose.Namespaces()
}

// programThatNeedsIDs names one of the job's that a user namespace would break, or is "".
// Root needs no such namespace, and one that the service makes has all the user's groups.
func (a *attempt) programThatNeedsIDs() string {
	if j := a.job(); j.Site != nil && j.UID != 0 && (!a.setting.Shared || site.IsSetuid(j.Site.NeedsIDs)) {
		return j.Site.NeedsIDs
	}
	return ""
}

// hosts gives an address to every node that the job could name.
func (a *attempt) hosts(private bool) site.Hosts {
	hosts := site.Hosts{System: site.SystemHosts(), Names: a.setting.NodeNames, Private: private}
	if a.setting.Open || private {
		hosts.Names = a.nodes.names
	}
	return hosts
}

// wantsNetwork reports whether the job's programs tell its nodes apart by their network
// interfaces, as Ray's symmetric-run does to find its head. On loopback all have the same.
func (a *attempt) wantsNetwork() bool {
	return a.nodes.separate && len(a.nodes.names) <= maxNetworkNodes && sitepath.Runs(a.text(), "symmetric-run", "ray.scripts.symmetric_run", "symmetric_run.py") != ""
}

// furnish gives the job its nodes and its site's paths, in namespaces if it needs and can have them.
func (a *attempt) furnish() error {
	mounts := site.Mounts(a.places.Maps)
	if a.setting.Open && len(a.nodes.names) == 1 && len(mounts) == 0 {
		return nil
	}
	private := a.wantsNetwork()
	err := a.enter(mounts, private)
	if private && errors.Is(err, view.ErrForbidden) {
		private, err = false, a.enter(mounts, false)
	}
	switch {
	case errors.Is(err, view.ErrForbidden), isUnwanted(err):
		if err := a.doWithoutNamespaces(err); err != nil {
			return err
		}
	case err != nil:
		return err
	case private:
		a.nodes.private = true
		a.adapt(adapted(job.RuleNetwork, true, "its nodes are on a network of their own, so that Ray can tell them apart, and cannot reach any other"))
	}
	a.notePaths()
	return nil
}

func (a *attempt) enter(mounts []view.Mount, private bool) error {
	hosts := a.hosts(private)
	a.nodes.addresses = hosts.Addresses()
	renamed := a.nodes.separate || !a.setting.Open
	if a.nodes.separate || len(mounts) > 0 || a.programThatNeedsIDs() != "" {
		if err := a.obstacle(); err != nil {
			return err
		}
	}
	plan := runner.View{Helper: ViewHelper(), Plan: view.Plan{Mounts: mounts}, Hosts: map[string]runner.Host{}}
	if renamed && a.setting.Runner.Namespaces {
		plan.HostsFile = a.writeHosts(hosts.File())
	}
	if !a.nodes.separate && len(mounts) == 0 && plan.HostsFile == "" {
		return nil
	}
	for i, name := range a.nodes.names {
		host := runner.Host{Number: i, Mounts: a.places.Tmp.Mounts(name)}
		if renamed && (a.pretend(name) || !a.setting.Open) {
			host.Name = name
		}
		plan.Hosts[name] = host
		if private {
			plan.Network = append(plan.Network, netip.PrefixFrom(a.nodes.addresses[name], site.PrivateBits))
		}
	}
	err := a.confined.Furnish(plan)
	a.nodes.entered = err == nil
	return err
}

// writeHosts returns the path of a file with that text, or "" if there is none.
func (a *attempt) writeHosts(text string) string {
	if text == "" {
		return ""
	}
	path := string(a.dir) + "/hosts"
	// The job's owner reads it, whatever our umask is.
	if err := errors.Join(os.WriteFile(path, []byte(text), 0o600), os.Chmod(path, 0o644)); err != nil {
		logFailure("write the names of the nodes", err)
		return ""
	}
	return path
}

// doWithoutNamespaces does what can be done, and says what cannot.
func (a *attempt) doWithoutNamespaces(obstacle error) error {
	why := "as " + obstacle.Error()
	if !isUnwanted(obstacle) {
		if cure := view.Cure(); cure != "" {
			why = "as this host forbids namespaces (the cure: " + cure + ")"
		}
	}
	a.places.Tmp.Share()
	if a.nodes.separate && a.setting.Open {
		a.adapt(adapted(job.RuleNetwork, false, "its "+strconv.Itoa(len(a.nodes.names))+" nodes share one TMPDIR, and only the first one's name resolves, "+why))
	}
	return a.rewritePaths(why)
}

// hostname is that of the host on which a node's processes are started, or "" for the real one.
func (a *attempt) hostname(node string) string {
	if a.nodes.entered {
		return node
	}
	return ""
}

// pretend reports whether a node has another name than the host.
func (a *attempt) pretend(node string) bool { return node != a.setting.Host.Name }

// keepApart hides other nodes' processes from a task of Ray's, which stops all of its own that it can see.
func (s *step) keepApart(command runner.Command) runner.Command {
	if s.attempt.nodes.private && !s.request.Login && !command.Terminal && s.request.Container == nil {
		helper := ViewHelper()
		command.Path, command.Argv = helper.Path, helper.Command(view.Plan{Program: command.Path, Argv: command.Argv, Apart: true})
	}
	return command
}
