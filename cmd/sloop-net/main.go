// Sloop-net is the part of sloop that serves the network. Only sloop starts it,
// and the name that it is started by is its role.
package main

import (
	"os"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/restapi"
	"sloop/cmd/internal/restserver"
	"sloop/cmd/internal/sshd"
	"sloop/cmd/internal/token"
	"sloop/spool/layout"
	"sloop/spool/wire"
)

func main() {
	call := &cli.Call{Name: os.Args[0], Args: os.Args[1:]}
	call.UseStandardStreams()
	status := run(call)
	if err := call.Out.Flush(); err != nil && status == 0 {
		status = call.Fail("", err)
	}
	os.Exit(status)
}

func run(call *cli.Call) int {
	path, err := layout.Sibling(layout.MainBinary)
	if err != nil {
		return call.Fail("", err)
	}
	wire.SpeakFor(path)
	for _, role := range []*cli.Command{sshd.Command, restserver.Command, restapi.Command, token.Command} {
		if role.Name == call.Name {
			return role.Run(call)
		}
	}
	call.Errorf("this program is for sloop to start: see `sloop help`")
	return 2
}
