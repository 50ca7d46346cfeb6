// Package pmix borrows the PMIx server inside the host's own mpirun, for
// programs that speak no other protocol, as those built on Open MPI.
//
// mpirun is asked to start a stand-in for each rank. A stand-in reports the
// variables that lead to the server, and then only waits. The real task is
// started elsewhere with those variables, and the server takes it for that rank.
package pmix

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// exitWait is how long the launcher gets to tidy up after its last rank.
const exitWait = 3 * time.Second

// Launch describes a server.
type Launch struct {
	// Launcher is the path of Open MPI's mpirun, or of prterun.
	Launcher string
	// Self is a program that, called by the name Role, passes its argument to StandIn.
	Self, Role  string
	Ranks       int
	Environment []string
}

// Server is a running launcher.
type Server struct {
	// Gone is closed when the launcher has exited.
	Gone <-chan struct{}

	launcher *exec.Cmd
	log      bytes.Buffer
	ranks    []standIn
}

type standIn struct {
	link      net.Conn
	variables []string
}

// Start returns once every rank has its place.
func (l Launch) Start() (*Server, error) {
	dir, err := os.MkdirTemp("/tmp", "sloop-pmix-") // TMPDIR may be too deep for a socket
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	listener, err := net.Listen("unix", filepath.Join(dir, "socket"))
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	role := filepath.Join(dir, l.Role)
	if err := os.Symlink(l.Self, role); err != nil {
		return nil, err
	}
	gone := make(chan struct{})
	s := &Server{Gone: gone, launcher: l.command(role, listener.Addr().String()), ranks: make([]standIn, l.Ranks)}
	s.launcher.Stdout, s.launcher.Stderr = &s.log, &s.log
	if err := s.launcher.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = s.launcher.Wait() // LastWords tells of it
		listener.Close()
		close(gone)
	}()
	for range l.Ranks {
		if err := s.admit(listener); err != nil {
			s.Stop()
			return nil, fmt.Errorf("%s did not start its PMIx server: %s", l.Launcher, s.LastWords())
		}
	}
	return s, nil
}

func (l Launch) command(standIn, socket string) *exec.Cmd {
	command := exec.Command(l.Launcher, "--allow-run-as-root", "--map-by", "slot:OVERSUBSCRIBE", "--bind-to", "none",
		"-n", strconv.Itoa(l.Ranks), standIn, socket)
	// A launcher that saw a job would start its ranks through srun.
	command.Env = slices.DeleteFunc(slices.Clone(l.Environment), func(entry string) bool {
		return strings.HasPrefix(entry, "SLURM") || Owns(entry)
	})
	// It needs no remote shell, but Open MPI 4 will not start without naming one.
	command.Env = append(command.Env, "OMPI_MCA_plm=isolated")
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.WaitDelay = exitWait
	return command
}

// Owns reports whether an entry of the environment leads to a PMIx server.
func Owns(entry string) bool {
	return strings.HasPrefix(entry, "PMIX_") && !strings.HasPrefix(entry, "PMIX_MCA_")
}

// admit hears the next stand-in out.
func (s *Server) admit(listener net.Listener) error {
	link, err := listener.Accept()
	if err != nil {
		return err
	}
	in, rank := bufio.NewReader(link), -1
	var variables []string
	for {
		entry, err := in.ReadString(0)
		entry = strings.TrimSuffix(entry, "\x00")
		if err != nil || entry == "" {
			break
		}
		name, value, _ := strings.Cut(entry, "=")
		if name == "PMIX_RANK" {
			rank, _ = strconv.Atoi(value)
		}
		if family, _, _ := strings.Cut(name, "_"); slices.Contains([]string{"PMIX", "OMPI", "OPAL", "PRTE", "ORTE"}, family) {
			variables = append(variables, entry)
		}
	}
	if rank < 0 || rank >= len(s.ranks) || s.ranks[rank].link != nil {
		return errors.Join(errors.New("a stand-in has no rank"), link.Close())
	}
	s.ranks[rank] = standIn{link, variables}
	return nil
}

// Environment returns the variables that make a process the given rank.
func (s *Server) Environment(rank int) []string { return s.ranks[rank].variables }

// Ended tells the launcher that a rank's process is gone. If that had joined
// the others and not finalized, the launcher exits.
func (s *Server) Ended(rank int) {
	if link := s.ranks[rank].link; link != nil {
		link.Close()
	}
}

// LastWords is, once the launcher is Gone, how it ended and what it printed.
func (s *Server) LastWords() string {
	return strings.TrimSpace(s.launcher.ProcessState.String() + "\n" + s.log.String())
}

// Stop ends the launcher.
func (s *Server) Stop() {
	for rank := range s.ranks {
		s.Ended(rank)
	}
	select {
	case <-s.Gone:
	case <-time.After(exitWait):
		_ = s.launcher.Process.Kill() // it may have exited just now
		<-s.Gone
	}
}

// StandIn reports this process's environment on socket, and waits to be dismissed.
func StandIn(socket string) error {
	link, err := net.Dial("unix", socket)
	if err != nil {
		return err
	}
	defer link.Close()
	if _, err := io.WriteString(link, strings.Join(os.Environ(), "\x00")+"\x00\x00"); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, link)
	return err
}
