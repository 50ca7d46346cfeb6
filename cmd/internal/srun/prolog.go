package srun

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"sloop/cmd/internal/cli"
	"sloop/compat/jobenv"
	"sloop/compat/message"
)

// TaskProlog is the role of a task until its --task-prolog has run:
//
//	sloop-task-prolog PROLOG ARG...
var TaskProlog = &cli.Command{Name: "sloop-task-prolog", Run: runTaskProlog}

func runTaskProlog(call *cli.Call) int {
	prolog, argv := call.Args[0], call.Args[1:]
	env := jobenv.NewEnv(os.Environ())
	script := exec.Command(prolog)
	script.Env, script.Stderr = append(env.Entries(), "SLURM_SCRIPT_CONTEXT=prolog_task"), os.Stderr
	var orders []byte
	err := errors.New("is not a fully qualified pathname (" + prolog + ")")
	if filepath.IsAbs(prolog) {
		orders, err = script.Output()
	}
	obey(call, env, string(orders))
	if err != nil {
		status := prologFailure(call, prolog, err)
		call.Sayf("%s", daemonError(fmt.Sprint("--task-prolog failed status=", status)))
		return status
	}
	call.Out.Flush()
	dir, _ := os.Getwd() // without one, only a relative name fails
	path := locate(argv[0], dir, env.Get("PATH"))
	err = syscall.Exec(path, argv, env.Entries())
	call.Sayf("%s", execFailure(path, dir, err))
	errno, _ := errors.AsType[syscall.Errno](err)
	return int(errno)
}

// obey acts on the lines that a task prolog printed.
func obey(call *cli.Call, env *jobenv.Env, orders string) {
	for line := range strings.Lines(orders) {
		verb, rest, _ := strings.Cut(strings.TrimLeft(strings.TrimSuffix(line, "\n"), " \t"), " ")
		rest = strings.TrimLeft(rest, " \t")
		switch verb {
		case "print":
			call.Printf("%s\n", rest)
		case "export":
			if name, value, assigns := strings.Cut(rest, "="); assigns {
				env.Set(strings.TrimSpace(name), value)
			}
		case "unset":
			env.Unset(strings.TrimSpace(rest))
		}
	}
}

// prologFailure explains a task prolog that could not be run, and returns its status.
func prologFailure(call *cli.Call, prolog string, err error) int {
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		return max(1, exit.ExitCode())
	}
	why := err.Error()
	if filepath.IsAbs(prolog) {
		why = "can not be executed (" + prolog + ") " + message.Strerror(err)
	}
	call.Sayf("%s", daemonError("run_command: user task_prolog "+why))
	call.Sayf("%s", daemonError("user task_prolog did not exit normally. reason: Run command failed - configuration error"))
	return 1
}

// runBeside runs srun's own --prolog or --epilog, which context names, and returns its status.
func (s *step) runBeside(path, context string) int {
	if path == "" || strings.EqualFold(path, "none") {
		return 0
	}
	first := s.parts[0]
	script := &exec.Cmd{Path: path, Args: append([]string{path}, first.Operands...), Stdout: os.Stdout, Stderr: os.Stderr}
	env := s.environment(first)
	jobenv.Owner(env, first.record)
	script.Env = append(append(os.Environ(), env.Entries()...), "SLURM_SCRIPT_CONTEXT="+context)
	err := script.Run()
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		return max(1, exit.ExitCode())
	}
	if err != nil {
		s.infof("Access denied for %s: %s", path, message.Strerror(err))
	}
	return 0
}
