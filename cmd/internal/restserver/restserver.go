// Package restserver is slurmrestd's server. It speaks HTTP and finds out who is asking. It
// reads no body: a process of that user's, package restapi, does, and asks the dispatcher,
// which therefore knows the user as it knows any command's.
package restserver

import (
	"context"
	"errors"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/slurmrestd"
	"sloop/cmd/internal/token"
	"sloop/runner/tree"
	"sloop/spool/layout"
	"sloop/spool/wire"
)

// Command is what slurmrestd becomes.
var Command = &cli.Command{Name: "slurmrestd", Run: run}

// The bounds on a client.
const (
	longestHeader = 64 << 10
	longestBody   = 16 << 20
	headerTime    = 10 * time.Second
	// requestTime is for each of a request's body, its work and its answer.
	requestTime = time.Minute
	// mostWorkers is how many of one user's requests are under way at once. The others wait.
	mostWorkers = 8
)

type server struct {
	*slurmrestd.Settings
	spool layout.Spool
	// shared is set for the service. In a personal spool, every name is its owner's.
	shared bool
	turns  turns
	log    *log.Logger
}

func run(call *cli.Call) int {
	tree.Name(call.Name)
	settings, status, done := slurmrestd.Parse(call)
	if done {
		return status
	}
	s := &server{Settings: settings, log: log.New(call.Err, call.Name+": ", 0)}
	if err := s.findQueue(); err != nil {
		return call.Fail("", err)
	}
	if err := s.serve(); err != nil {
		return call.Fail("", err)
	}
	return 0
}

func (s *server) findQueue() error {
	client, err := wire.NewClient()
	if err != nil {
		return err
	}
	s.spool, s.shared = client.Spool, client.Spool.IsService()
	if s.shared && os.Geteuid() != 0 {
		return errors.New("only root can serve the service's queue, as it takes each client's identity")
	}
	if !s.shared { // this makes the spool
		if _, err := wire.Cluster.Do(client, &wire.None{}); err != nil {
			return err
		}
	}
	_, err = token.KeyOf(s.spool)
	return err
}

// serve returns at a signal, once the requests that are under way have been answered.
func (s *server) serve() error {
	ended, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	web := &http.Server{
		Handler: s, ErrorLog: s.log, ConnContext: withPeer,
		MaxHeaderBytes: longestHeader, ReadHeaderTimeout: headerTime, ReadTimeout: requestTime, WriteTimeout: requestTime,
	}
	defer web.Close()
	failed := make(chan error, len(s.Addresses))
	for _, address := range s.Addresses {
		listener, err := listen(address)
		if err != nil {
			return err
		}
		defer listener.Close()
		s.log.Printf("listening at %s", listener.Addr())
		go func() {
			failed <- web.Serve(&boundedListener{listener, make(chan struct{}, s.Connections), ended.Done()})
		}()
	}
	select {
	case err := <-failed:
		if ended.Err() == nil {
			return err
		}
	case <-ended.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), headerTime)
	defer cancel()
	_ = web.Shutdown(grace) // whoever is left is cut off
	return nil
}
