package supervisor

import (
	"errors"
	"os"

	"sloop/cmd/internal/cli"
	"sloop/compat/jobenv"
	"sloop/spool/cluster"
	"sloop/spool/supervise/standin"
	"sloop/spool/wire"
)

// Module is behind the shell functions module and ml, which evaluate its output.
var Module = &cli.Command{Name: standin.ModuleName, Summary: "stand in for a module system", Run: runModule}

func runModule(call *cli.Call) int {
	if len(call.Args) == 0 {
		return call.Fail("", errors.New("only the shell function module runs this"))
	}
	call.Name = "module"
	modules := &standin.Modules{Env: jobenv.NewEnv(os.Environ()), Messages: call.Err}
	var err error
	if os.Getenv(standin.ModulesVariable) == standin.SiteModules {
		if modules.Known, err = askForModules(); err != nil {
			return call.Fail("cannot reach the job's supervisor", err)
		}
	}
	if call.Args[0] == "ml" {
		err = modules.ML(call.Args[1:])
	} else {
		err = modules.Module(call.Args[1:])
	}
	switch {
	case errors.Is(err, standin.ErrNo):
		return 1
	case err != nil:
		return call.Fail("", err)
	case modules.Pretended && wire.IsStrict(os.Getenv(wire.StrictVariable)):
		return call.Fail("", errors.New("this machine has no module system, and SLOOP_STRICT is set"))
	case modules.Pretended:
		_, _ = askForModules() // only so that the job's log says that nothing was loaded
	}
	call.Printf("%s", modules.Changes())
	return 0
}

func askForModules() (map[string]cluster.Module, error) {
	client, err := wire.NewClient()
	if err != nil {
		return nil, err
	}
	inside, ok := client.Spool.Enclosing()
	if !ok {
		return nil, errors.New("this is not in a job")
	}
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
