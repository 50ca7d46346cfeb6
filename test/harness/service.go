package harness

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// Service is `sloop serve` in the foreground, with a box for root and for two users.
type Service struct {
	Root, First, Second *Box
	process             *exec.Cmd
}

// NewService starts a service on a configuration. It skips the test unless that runs as root.
func NewService(t testing.TB, config string) *Service {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("the service runs as root")
	}
	root := NewAs(t, CurrentUser(t))
	root.WriteFile(root.Conf, config)
	root.check(os.Chmod(root.Work, 0o777))
	s := &Service{Root: root, First: root.As(LookupUser(t, "nobody")), Second: root.As(LookupUser(t, "daemon"))}
	s.Start()
	t.Cleanup(func() {
		if s.process != nil {
			root.Try("squeue -h -o %A | xargs -r scancel -f -s KILL")
			s.Stop()
		}
	})
	return s
}

// Start runs the service, which must be stopped, and waits until it answers.
func (s *Service) Start() {
	s.Root.T.Helper()
	s.process = s.Root.Command("bash", "-c", `mkdir -p "$SLOOP_SPOOL" && exec sloop serve 2>>"$SLOOP_SPOOL/log"`)
	s.Root.check(s.process.Start())
	s.Root.Await(`test -e "$SLOOP_SPOOL/service" && squeue -h >/dev/null && echo up`, "up")
}

// Signal signals the service.
func (s *Service) Signal(signal syscall.Signal) { s.Root.check(s.process.Process.Signal(signal)) }

// Stop ends the service as systemd would.
func (s *Service) Stop() {
	s.Root.T.Helper()
	s.Signal(syscall.SIGTERM)
	if err := s.process.Wait(); err != nil {
		s.Root.T.Errorf("sloop serve: %v", err)
	}
	s.process = nil
}
