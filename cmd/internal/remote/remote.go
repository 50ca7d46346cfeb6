// Package remote is what a job finds as ssh, scp and pdsh. For the job's own nodes
// they start steps. For any other host they become the real programs.
package remote

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"sloop/cmd/internal/allocate"
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/submit"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/spool/site"
	"sloop/spool/supervise/standin"
	"sloop/spool/wire"
)

// failure is the status of an ssh that could not run its command.
const failure = 255

// enclosing is the job in which this process runs.
type enclosing struct {
	*allocate.Job
	call *cli.Call
}

// findJob returns nil outside a running job.
func findJob(call *cli.Call) *enclosing {
	client, err := wire.NewClient()
	if err != nil {
		return nil
	}
	inside, ok := client.Spool.Enclosing()
	if !ok {
		return nil
	}
	found, err := allocate.Find(client, job.Ref{ID: inside.Job})
	if err != nil {
		return nil
	}
	return &enclosing{found, call}
}

// node is one of the job's, with the component that has it.
type node struct {
	name      string
	component *job.Job
}

// find returns the node that a destination, [USER@]HOST, names, if that is the job's owner on one of its nodes.
func (e *enclosing) find(destination string) (node, bool) {
	user, host, named := strings.Cut(destination, "@")
	if !named {
		host = destination
	}
	if e == nil || named && user != e.Record().User {
		return node{}, false
	}
	var nodes []node
	hosts := site.Hosts{}
	for _, component := range e.Components {
		for _, name := range job.NodeNames(component.Allocation.Shares) {
			nodes, hosts.Names = append(nodes, node{name, component}), append(hosts.Names, name)
		}
	}
	at := slices.IndexFunc(nodes, func(n node) bool { return strings.EqualFold(n.name, host) })
	if at < 0 && host != "127.0.0.1" {
		if !e.Setting.Open {
			hosts.Names = e.Setting.NodeNames
		}
		hosts.System = site.SystemHosts()
		addresses := hosts.Addresses()
		at = slices.IndexFunc(nodes, func(n node) bool { return addresses[n.name].String() == host })
	}
	if at < 0 {
		return node{}, false
	}
	return nodes[at], true
}

// run has the user's shell run a command on a node, as a step, and returns its status.
func (e *enclosing) run(n node, shell, command string, streams ...*os.File) (int, error) {
	request := &wire.StepRequest{
		Job: n.component.ID, Name: e.call.Name, Login: true, SubmitLine: strings.Join(append([]string{e.call.Name}, e.call.Args...), " "),
		StepShape: job.StepShape{Resources: job.Resources{Tasks: 1, MinNodes: 1, MaxNodes: 1, NodeList: n.name}, Launcher: true, InheritsGRES: true},
	}
	conn, err := e.Visit(&wire.Visit{Step: request})
	if err != nil {
		return failure, err
	}
	defer conn.Close()
	start := &wire.TaskStart{
		Path: shell, Argv: []string{filepath.Base(shell), "-c", command}, Dir: home(), Umask: submit.Umask(),
		Environment: job.PackEnvironment(loginEnvironment(n)),
	}
	exit := wire.TaskExit{Exit: job.ExitCode(failure)}
	for {
		var event wire.StepEvent
		switch err := wire.Receive(conn, &event); {
		case err != nil:
			return failure, job.ErrAlreadyDone
		case event.Refusal != nil:
			return failure, event.Refusal
		case event.Granted != nil:
			_ = wire.Send(conn, &wire.StepOrder{Start: start}, streams...) // if the step has been ended, the events will tell
		case len(event.Exited) > 0:
			exit = event.Exited[0]
		case event.Ended != nil && exit.Errno != 0:
			return failure, errors.New(shell + ": " + message.Strerror(exit.Errno))
		case event.Ended != nil && exit.Exit.Signal() != 0:
			return failure, nil
		case event.Ended != nil:
			return exit.Exit.Code(), nil
		}
	}
}

func home() string {
	if dir := os.Getenv("HOME"); syscall.Access(dir+"/.", 1) == nil {
		return cmp.Or(dir, "/")
	}
	return "/"
}

// loginEnvironment has little of the caller's, as on a cluster. PATH stays, as no profile here would set it.
func loginEnvironment(n node) []string {
	kept := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !strings.HasPrefix(name, "SLOOP_") && !strings.HasPrefix(name, "LC_") &&
			!slices.Contains([]string{"HOME", "USER", "LOGNAME", "SHELL", "PATH", "LANG", "TZ", "TERM", "BASH_ENV"}, name)
	})
	return append(kept, "SLURM_JOB_ID="+n.component.ID.String(), "SLURMD_NODENAME="+n.name)
}

// becomeReal runs the program that this one stands in front of.
func becomeReal(call *cli.Call, args []string) int {
	const notFound = 127
	path := standin.Behind(call.Name, os.Getenv("PATH"))
	if path == "" {
		call.Infof("command not found (sloop's own reaches only the nodes of this job)")
		return notFound
	}
	return call.Fail(path, syscall.Exec(path, append([]string{call.Name}, args...), os.Environ()))
}

// withReadableConfig keeps OpenSSH from the system's configuration where it would refuse
// that: in a job's user namespace, root's files seem to be another user's.
func withReadableConfig(args []string) []string {
	included, _ := filepath.Glob("/etc/ssh/ssh_config.d/*.conf") // the pattern is good
	if len(included) == 0 {
		return args
	}
	var info syscall.Stat_t
	if syscall.Stat(included[0], &info) != nil || info.Uid == 0 || int(info.Uid) == os.Getuid() {
		return args
	}
	config := home() + "/.ssh/config"
	if _, err := os.Stat(config); err != nil {
		config = os.DevNull
	}
	return append([]string{"-F", config}, args...) // one of the caller's comes later, and counts
}

// options are those of a command that has only short ones, by letter.
type options map[byte][]string

// parse takes the options at the start of args. Those with a value are listed.
func (o options) parse(args []string, withValue string) (rest []string) {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		letters := args[0][1:]
		args = args[1:]
		if letters == "-" {
			break
		}
		for i := range len(letters) {
			letter, value := letters[i], letters[i+1:]
			if strings.IndexByte(withValue, letter) < 0 {
				o[letter] = append(o[letter], "")
				continue
			}
			if value == "" && len(args) > 0 {
				value, args = args[0], args[1:]
			}
			o[letter] = append(o[letter], value)
			break
		}
	}
	return args
}

// any reports whether one of the letters was given.
func (o options) any(letters string) bool {
	return slices.ContainsFunc([]byte(letters), func(letter byte) bool { return o[letter] != nil })
}

// last returns the value that an option was last given, or "".
func (o options) last(letter byte) string {
	if values := o[letter]; values != nil {
		return values[len(values)-1]
	}
	return ""
}

// as puts the user of -l before a host.
func (o options) as(host string) string {
	if user := o.last('l'); user != "" && !strings.Contains(host, "@") {
		return user + "@" + host
	}
	return host
}
