package doctor

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"sloop/runner/choose"
	"sloop/runner/gpu"
	"sloop/runner/process"
	"sloop/spool/cluster"
	"sloop/spool/layout"
)

// examineGPUs asks the driver afresh, and returns the devices that jobs get.
func examineGPUs(c *cluster.Cluster, spool layout.Spool) ([]gpu.Device, []finding) {
	if c.Runner.PretendGPUs {
		return nil, []finding{{topic: "GPUs", text: "pretend: jobs get numbers, and no device"}}
	}
	devices, err := gpu.Inspect("")
	var findings []finding
	for i, device := range devices {
		findings = append(findings, finding{topic: fmt.Sprint("GPU ", i), text: fmt.Sprintf("%s, %d MiB, %s", device.Type, device.MemoryBytes>>20, device.UUID)})
	}
	switch {
	case err != nil:
		findings = append(findings, finding{"GPUs", err.Error(), "sudo modprobe nvidia"})
	case len(devices) != len(c.Host.GPUs):
		findings = append(findings, finding{"GPUs", fmt.Sprintf("the dispatcher found %d when it started", len(c.Host.GPUs)),
			"rm -f " + spool.GPUCache() + " && sloop stop"})
	case len(devices) == 0:
		findings = append(findings, finding{topic: "GPUs", text: "none"})
	}
	return devices, findings
}

func examineNames(c *cluster.Cluster) finding {
	f := finding{topic: "Node names"}
	var names []string
	for _, node := range c.Nodes {
		names = append(names, node.Name)
	}
	hosts, _ := os.ReadFile("/etc/hosts") // with none, no name is listed
	missing := process.Unlisted(string(hosts), names)
	switch {
	case len(missing) == 0 || c.Open && resolves(c.Host.Name):
		f.text = "resolve"
		return f
	case c.Open:
		f.text = c.Host.Name + " does not resolve"
	case !c.Runner.Namespaces:
		f.text = "do not resolve, as namespaces are turned off"
	default:
		err := choose.Namespaces()
		if err == nil || c.Shared && os.Geteuid() != 0 {
			f.text = "resolve inside jobs, in private namespaces"
			return f
		}
		f.text = "do not resolve, as the host forbids namespaces: " + err.Error()
	}
	f.fix = `sinfo -hN -o '127.0.0.1 %N' | sort -u | sudo tee -a /etc/hosts`
	return f
}

// resolves asks the C library, as jobs do: Go's resolver knows few of its sources.
func resolves(name string) bool {
	answer, err := exec.Command("getent", "hosts", name).Output()
	return errors.Is(err, exec.ErrNotFound) || len(strings.Fields(string(answer))) > 0
}
