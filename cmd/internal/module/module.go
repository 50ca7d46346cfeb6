// Package module is `sloop module`, which is behind the shell functions module
// and ml where the host has no module system. They evaluate its output.
package module

import (
	"errors"
	"os"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/jobenv"
	"sloop/spool/cluster"
	"sloop/spool/layout"
	"sloop/spool/supervise/standin"
	"sloop/spool/wire"
)

// Command is `sloop module`.
var Command = &cli.Command{Name: "module", Summary: "print the shell commands that load a module", Run: run, Manual: manual}

var options = []getopt.Option[struct{}]{{Long: "help", Short: 'h'}}

var syntax = cli.Syntax[struct{}]{Options: options, Manual: manual, Status: 2}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"SUBCOMMAND [MODULE...]"},
		Description: "Print the shell commands that load or unload the modules of cluster.toml.\n\n" +
			"Jobs have it as the functions module and ml. For any other shell, define the function of the example.",
		Options: options,
		Subcommands: []getopt.Subcommand{
			{Name: "load", Args: "MODULE...", Help: "load modules"},
			{Name: "unload", Args: "MODULE...", Help: "unload modules"},
			{Name: "swap", Args: "OLD NEW", Help: "replace a module"},
			{Name: "purge", Help: "unload all modules"},
			{Name: "list", Help: "show what is loaded"},
			{Name: "avail", Args: "[WORD...]", Help: "show what can be loaded"},
			{Name: "show", Args: "MODULE...", Help: "show what a module does"},
			{Name: "ml", Args: "[[-]MODULE...]", Help: "list, load or unload, as Lmod's ml does"},
		},
		Examples: []getopt.Example{{
			Command: `module() { eval "$(sloop module -- "$@" || echo false)"; }`, Help: "Give a login shell the module command.",
		}},
	}
}

func run(call *cli.Call) int {
	// All other options are the real module's, and are passed over.
	if len(call.Args) == 1 && call.Args[0] == "--help" {
		_, status, _ := syntax.Parse(call, &struct{}{})
		return status
	}
	call.Name = "module"
	client, err := wire.NewClient()
	if err != nil {
		return call.Fail("", err)
	}
	inside, inJob := client.Spool.Enclosing()
	modules := &shell{env: jobenv.NewEnv(os.Environ()), messages: call.Err}
	if !inJob {
		modules.known, err = askDispatcher(client)
	} else if os.Getenv(standin.ModulesVariable) == standin.SiteModules {
		modules.known, err = askSupervisor(client, inside)
	}
	if err == nil {
		err = modules.do(call.Args)
	}
	switch {
	case errors.Is(err, errNo):
		return 1
	case err != nil:
		return call.Fail("", err)
	case !modules.pretended:
	case wire.IsStrict(os.Getenv(wire.StrictVariable)):
		return call.Fail("", errors.New("this machine has no module system, and SLOOP_STRICT is set"))
	case inJob:
		_, _ = askSupervisor(client, inside) // only so that the job's log says that nothing was loaded
	default:
		call.Infof("the cluster lists no modules, so this loads nothing")
	}
	call.Printf("%s", modules.changes())
	return 0
}

func askDispatcher(client *wire.Client) (map[string]cluster.Module, error) {
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err != nil {
		return nil, err
	}
	return state.Cluster.Site.Modules, nil
}

func askSupervisor(client *wire.Client, inside layout.Inside) (map[string]cluster.Module, error) {
	conn, err := client.Visit(inside.Supervisor, &wire.Visit{Modules: inside.Job})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	var description wire.Description
	if err := wire.Receive(conn, &description); err != nil {
		return nil, err
	}
	if description.Refusal != nil {
		return nil, description.Refusal
	}
	return description.Setting.Site.Modules, nil
}
