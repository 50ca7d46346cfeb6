package doctor

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"sloop/runner/choose"
	"sloop/runner/gpu"
	"sloop/runner/view"
	"sloop/spool/cluster"
	"sloop/spool/layout"
	"sloop/spool/site"
)

// examineGPUs asks the driver afresh, and returns the devices that jobs get.
func examineGPUs(c *cluster.Cluster, spool layout.Spool) ([]gpu.Device, []finding) {
	if c.Runner.PretendGPUs {
		return nil, []finding{{topic: "GPUs", text: "pretend: jobs get numbers, and no device"}}
	}
	devices, err := gpu.Inspect("")
	var findings []finding
	for i, device := range devices {
		text := fmt.Sprintf("%s, %d MiB, %s", device.Type, device.MemoryBytes>>20, device.UUID)
		if i < len(c.Host.GPUs) && c.Host.GPUs[i].Withheld != "" {
			text += "; no job gets it, as " + c.Host.GPUs[i].Withheld
		}
		findings = append(findings, finding{topic: fmt.Sprint("GPU ", i), text: text})
	}
	switch {
	case err != nil:
		findings = append(findings, finding{"GPUs", err.Error(), gpu.Cure(err)})
	case len(devices) != len(c.Host.GPUs):
		findings = append(findings, finding{"GPUs", fmt.Sprintf("the dispatcher found %d when it started", len(c.Host.GPUs)),
			"rm -f " + spool.GPUCache() + " && sloop stop"})
	case len(devices) == 0:
		findings = append(findings, finding{topic: "GPUs", text: "none"})
	}
	return devices, findings
}

// examineNamespaces tells of what needs them: a site's paths, and nodes that differ.
func examineNamespaces(c *cluster.Cluster) []finding {
	paths, names := finding{topic: "Site paths", text: "are mounted, in private namespaces"}, examineNames(c)
	obstacle := choose.Namespaces()
	switch {
	case !c.Runner.Namespaces:
		paths.text = "are only rewritten in scripts, and nodes share one TMPDIR, as namespaces are turned off"
	case obstacle != nil && (!c.Shared || os.Geteuid() == 0): // the service makes them as root
		paths.text, paths.fix = "are only rewritten in scripts, and nodes share one TMPDIR, as "+obstacle.Error(), view.Cure()
	case names.fix != "" && !c.Open:
		names = finding{topic: names.topic, text: "resolve inside jobs, in private namespaces"}
	}
	return []finding{names, paths}
}

// examineNames says whether they resolve with no namespace.
func examineNames(c *cluster.Cluster) finding {
	hosts := site.Hosts{System: site.SystemHosts()}
	for _, node := range c.Nodes {
		hosts.Names = append(hosts.Names, node.Name)
	}
	const fix = `sinfo -hN -o %N | sort -u | awk '{ print "127.1." int(NR / 250) "." NR % 250 + 1, $1 }' | sudo tee -a /etc/hosts`
	switch {
	case len(hosts.Additions()) == 0 || c.Open && resolves(c.Host.Name):
		return finding{topic: "Node names", text: "resolve"}
	case c.Open:
		return finding{"Node names", c.Host.Name + " does not resolve", fix}
	}
	return finding{"Node names", "do not resolve without namespaces", fix}
}

// resolves asks the C library, as jobs do: Go's resolver knows few of its sources.
func resolves(name string) bool {
	answer, err := exec.Command("getent", "hosts", name).Output()
	return errors.Is(err, exec.ErrNotFound) || len(strings.Fields(string(answer))) > 0
}
