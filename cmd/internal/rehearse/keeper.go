package rehearse

import (
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/runner/tidy"
	"sloop/runner/tree"
	"sloop/spool/layout"
	"sloop/spool/wire"
)

const keeperName = "sloop-keeper"

// Keeper ends a rehearsal whose sloop run was killed. It learns of that by the end of its input.
var Keeper = &cli.Command{Name: keeperName, Run: runKeeper}

// startKeeper puts it in a session of its own, where a kill of the whole process group misses it.
func startKeeper(spool layout.Spool) (lifeline *os.File, err error) {
	input, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	keeper, err := os.StartProcess(wire.Self(), []string{keeperName, string(spool)}, &os.ProcAttr{
		Dir: "/", Env: []string{}, Files: []*os.File{input}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return nil, errors.Join(err, lifeline.Close())
	}
	return lifeline, keeper.Release()
}

func runKeeper(call *cli.Call) int {
	_, _ = io.Copy(io.Discard, os.Stdin) // however it ends, sloop run has gone
	if len(call.Args) != 1 || !layout.Spool(call.Args[0]).Gathers() {
		return 1
	}
	spool := call.Args[0]
	// Without its spool a queue kills its jobs, but a command that is left would make another.
	const mostRounds = 100
	for round, left := 0, true; left && round < mostRounds; round++ {
		left = false
		for _, pid := range tree.WithDescendants(tree.Marked(func(entry string) bool { return entry == layout.SpoolVariable+"="+spool })) {
			left = syscall.Kill(pid, syscall.SIGKILL) == nil || left
		}
		left = tidy.RemoveAll(spool) != nil || left
		time.Sleep(10 * time.Millisecond)
	}
	return 0
}
