// Package sshd is the login node of `sloop run --ssh`: an ssh server on a loopback
// port. Whoever it lets in, under any name, acts as the user who started it.
package sshd

import (
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"strconv"
	"time"

	"golang.org/x/crypto/ssh"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/login"
	"sloop/runner/tree"
)

// Command is the server's process.
var Command = &cli.Command{Name: login.ProcessName, Run: run}

const (
	loopback = "127.0.0.1"
	// loginTime is how long a client has to prove who it is.
	loginTime = 30 * time.Second
	// mostLogins is how many may be doing so at once. The others wait their turn.
	mostLogins = 128
)

func run(call *cli.Call) int {
	tree.Name(login.ProcessName)
	var settings login.Settings
	if err := json.NewDecoder(os.Stdin).Decode(&settings); err != nil {
		return call.Fail("", err)
	}
	address, err := start(&settings, call)
	if err != nil {
		address = &login.Address{Failure: err.Error()}
	}
	if err := json.NewEncoder(os.Stdout).Encode(address); err != nil {
		return call.Fail("", err)
	}
	_, _ = io.Copy(io.Discard, os.Stdin) // however it ends, the run is over
	return 0
}

func start(settings *login.Settings, call *cli.Call) (*login.Address, error) {
	keys, err := newKeys(settings)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(settings.Port)))
	if err != nil {
		return nil, err
	}
	address, err := keys.writeClientFiles(settings.Dir, listener.Addr().(*net.TCPAddr).Port)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	// Sessions and SFTP begin at home or, for a user who has none, where the run did.
	_ = os.Chdir(os.Getenv("HOME"))
	go serve(listener, keys.serverConfig(), call)
	return address, nil
}

func serve(listener net.Listener, config *ssh.ServerConfig, call *cli.Call) {
	loggingIn := make(chan struct{}, mostLogins)
	for {
		loggingIn <- struct{}{}
		socket, err := listener.Accept()
		if err != nil {
			<-loggingIn
			call.Fail("", err)
			time.Sleep(time.Second) // out of descriptors, until a client leaves
			continue
		}
		go func() {
			defer socket.Close()
			late := time.AfterFunc(loginTime, func() { socket.Close() })
			conn, channels, requests, err := ssh.NewServerConn(socket, config)
			late.Stop()
			<-loggingIn
			if err == nil {
				serveClient(conn, channels, requests)
			}
		}()
	}
}

func serveClient(conn *ssh.ServerConn, channels <-chan ssh.NewChannel, requests <-chan *ssh.Request) {
	go serveRemoteForwards(conn, requests)
	for offer := range channels {
		switch offer.ChannelType() {
		case "session":
			go serveSession(conn, offer)
		case "direct-tcpip":
			go forwardToPort(offer)
		case "direct-streamlocal@openssh.com":
			go forwardToSocket(offer)
		default:
			_ = offer.Reject(ssh.UnknownChannelType, "sloop's login node does not serve this") // the client may be gone
		}
	}
}
