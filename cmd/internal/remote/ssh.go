package remote

import (
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/term"

	"sloop/cmd/internal/cli"
	"sloop/spool/supervise/standin"
	"sloop/spool/wire"
)

// SSH runs a command, or a shell, on a node.
var SSH = &cli.Command{Name: "ssh", Run: runSSH}

func runSSH(call *cli.Call) int {
	const withValue = "BbcDEeFIiJLlmOoPpQRSWw"
	o := options{}
	operands := o.parse(call.Args, withValue)
	if len(operands) == 0 {
		return becomeReal(call, call.Args)
	}
	command := strings.Join(o.parse(operands[1:], withValue), " ")
	job := findJob(call)
	n, ours := job.find(o.as(operands[0]))
	// Tunnels, queries and other ports are for a real server.
	if port := o.last('p'); !ours || o.any("DGJLNOQRVWsw") || port != "" && port != "22" {
		return becomeReal(call, withReadableConfig(call.Args))
	}
	shell := standin.UserShell()
	switch onTerminal := term.IsTerminal(0) && !o.any("Tnf"); {
	case o.any("f"):
		return inBackground(call, n, command)
	case onTerminal && (command == "" || o.any("t")):
		return withTerminal(call, n, shell, command)
	case command == "":
		command = `exec "$0"`
	}
	input := os.Stdin
	if o.any("n") {
		null, err := os.Open(os.DevNull)
		if err != nil {
			return call.Fail("", err)
		}
		input = null
	}
	status, err := job.run(n, shell, command, input, os.Stdout, os.Stderr)
	if err != nil {
		call.Infof("connect to host %s: %v", n.name, err)
	}
	return status
}

func inBackground(call *cli.Call, n node, command string) int {
	child := &exec.Cmd{Path: wire.Self(), Args: []string{call.Name, "-n", n.name, "--", command}, Stdout: os.Stdout, Stderr: os.Stderr}
	if err := child.Start(); err != nil {
		return call.Fail("", err)
	}
	return 0
}

// withTerminal leaves the terminal to srun.
func withTerminal(call *cli.Call, n node, shell, command string) int {
	argv := []string{"srun", "--jobid=" + n.component.ID.String(), "--external-launcher", "--pty", "-N1", "-n1",
		"--nodelist=" + n.name, "--job-name=" + call.Name, "--chdir=" + home(), shell}
	if command != "" {
		argv = append(argv, "-c", command)
	}
	return call.Fail("", syscall.Exec(wire.Self(), argv, loginEnvironment(n)))
}
