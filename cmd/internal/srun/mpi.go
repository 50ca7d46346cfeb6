package srun

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/runner/pmi"
	"sloop/runner/pmix"
	"sloop/runner/tidy"
	"sloop/spool/stub"
	"sloop/spool/wire"
)

// protocol is a value of --mpi.
type protocol string

const (
	// automatic picks whatever makes the tasks one world.
	automatic protocol = ""
	noMPI     protocol = "none"
	pmi2      protocol = "pmi2"
	pmixAny   protocol = "pmix"
	listMPI   protocol = "list"
	// crayShasta is taken as automatic, as a program that is built here has the library of this host.
	crayShasta protocol = "cray_shasta"
)

const (
	// pmiDescriptor follows the standard streams.
	pmiDescriptor = 3
	// wrappedPrograms is how far into a command like `numactl -l ./solver` to look.
	wrappedPrograms = 8
	// abortDelay lets a rank that aborts exit with its own code.
	abortDelay = 200 * time.Millisecond
)

// StandIn is the role of the processes that hold the ranks' places in a PMIx server.
var StandIn = &cli.Command{Name: "sloop-pmix-rank", Run: func(call *cli.Call) int {
	if err := pmix.StandIn(call.Args[0]); err != nil {
		return call.Fail("", err)
	}
	return 0
}}

func parseProtocol(text string) (protocol, error) {
	switch p := protocol(text); {
	case p == automatic || p == noMPI || p == pmi2 || p == pmixAny || p == listMPI:
		return p, nil
	case p == crayShasta:
		return automatic, nil
	case strings.HasPrefix(text, "pmix_v"):
		return pmixAny, nil
	}
	return "", job.Refuse(job.Code("Invalid MPI type '"+text+"', --mpi=list for acceptable types"),
		"MPI: Cannot create context for mpi/"+text, "MPI: Unable to load any plugin")
}

func listProtocols(call *cli.Call) {
	call.Printf("MPI plugin types are...\n\t%s\n\t%s\n\t%s\n", noMPI, crayShasta, pmi2)
	if pmix.FindLauncher(filepath.SplitList(os.Getenv("PATH"))) != "" {
		call.Printf("\t%s\n", pmixAny)
	}
}

// mpi is what serves a step's ranks. Any of its fields may be nil.
type mpi struct {
	world    *pmi.World
	tripwire *pmix.Tripwire
	server   *pmix.Server
	// homes are the directories that were made for the daemons of Open MPI.
	homes []string
}

// inheritedMPI reports whether an entry leads to the world of an enclosing step.
func inheritedMPI(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return pmix.Owns(entry) || slices.Contains([]string{"PMI_FD", "PMI_RANK", "PMI_SIZE", "PMI_JOBID"}, name)
}

// serveMPI starts what the tasks need to form one world.
func (s *step) serveMPI() (err error) {
	// A shell, or a launcher's daemon, starts worlds of its own, and stand-ins join none.
	if s.protocol == noMPI || stub.Current() == stub.All || s.protocol == automatic && (s.terminal != nil || s.options.ExternalLauncher) {
		return nil
	}
	homes, needed := s.needsPMIx()
	switch {
	case needed || s.protocol == pmixAny:
		return s.borrowPMIx(homes)
	case s.protocol == automatic && len(s.tasks) == 1:
		return nil
	}
	s.mpi.world = pmi.NewWorld(s.worldName(), s.view.Nodes, func(int, string) { s.later(0, s.kill) })
	if len(s.tasks) > 1 {
		s.mpi.tripwire, err = pmix.SetTripwire(func() { s.later(0, s.refuseLoneRanks) })
	}
	return err
}

// worldName is Slurm's, JOB.STEP, where a described cluster is asked for PMI.
// Elsewhere it is unique, because MPICH names shared memory after it, and hangs
// on what a killed step with the same numbers, of another spool, has left there.
func (s *step) worldName() string {
	name := s.parts[0].record.ID.String() + "." + s.id.String()
	if s.protocol == automatic || s.job.Setting.Open {
		name += "." + strconv.FormatUint(uint64(rand.Uint32()), 10)
	}
	return name
}

// needsPMIx looks at the programs that the first task of each part names.
func (s *step) needsPMIx() (homes []string, needed bool) {
	for _, p := range s.parts {
		first := p.tasks[0]
		for i, word := range first.argv[:min(len(first.argv), wrappedPrograms)] {
			path := first.path
			if i > 0 {
				path = s.locate(first, word)
			}
			path = s.reach(filename.Under(p.dir, path), first)
			// One Python is a world of one in any case, and need not wait for a server.
			if !executable(path) || len(s.tasks) == 1 && strings.HasPrefix(filepath.Base(path), "python") {
				continue
			}
			homes, needed = pmix.Needs(path)
			if needed && p.Container == nil {
				return homes, true
			}
		}
	}
	return nil, false
}

func (s *step) borrowPMIx(homes []string) error {
	launcher := pmix.FindLauncher(append(homes, filepath.SplitList(os.Getenv("PATH"))...))
	if launcher == "" {
		return errors.New("PMIx needs Open MPI's mpirun or prterun as its server, and neither is on PATH")
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	launch := pmix.Launch{Launcher: launcher, Self: self, Role: StandIn.Name, Ranks: len(s.tasks), Environment: os.Environ()}
	if tmp := s.job.Places.Tmp; len(tmp.Nodes) > 1 { // the ranks of every node read the server's files
		launch.Environment = append(launch.Environment, "TMPDIR="+tmp.Root)
	}
	server, err := launch.Start()
	if err != nil {
		return err
	}
	s.mpi.server = server
	go func() {
		<-server.Gone
		s.later(abortDelay, s.mournServer)
	}()
	return nil
}

// mournServer ends the tasks that have outlived their PMIx server, which leaves
// early when one of them aborts or does not finalize.
func (s *step) mournServer() {
	if s.exited == len(s.tasks) {
		return
	}
	if s.worst == 0 && !s.terminating && !s.ending {
		s.call.Errorf("the PMIx server has left: %v", s.mpi.server.LastWords())
	}
	s.terminate(&wire.StepOrder{TaskFailure: true})
}

// refuseLoneRanks ends a step whose program turned out to speak only PMIx.
func (s *step) refuseLoneRanks() {
	if !s.terminating {
		s.call.Errorf("the program asks for a PMIx server, without which its %d tasks would each be a world of one: "+
			"use --mpi=pmix, or --mpi=none if that is meant", len(s.tasks))
		s.terminate(&wire.StepOrder{Signal: syscall.SIGKILL})
	}
}

// joinMPI returns a task's variables, and its end of the PMI socket if it has one.
func (s *step) joinMPI(t *task) (variables []string, link *os.File, err error) {
	switch m := s.mpi; {
	case m.server != nil:
		return m.server.Environment(t.rank), nil, nil
	case slices.Contains([]string{"orted", "prted"}, filepath.Base(t.argv[0])):
		variables, err = s.mpi.houseDaemon(s.job.Places.Tmp.Root)
		return variables, nil, err
	case m.world == nil:
		return nil, nil, nil
	case m.tripwire != nil:
		variables = m.tripwire.Environment()
	}
	link, err = s.mpi.world.Connect(t.rank, func(err error) {
		s.later(0, func() { s.call.Errorf("mpi/pmi2: task %d: %v", t.rank, err) })
	})
	return append(variables, s.mpi.world.Environment(t.rank, pmiDescriptor)...), link, err
}

// houseDaemon gives a daemon of Open MPI a directory of its own for the shared
// memory of its ranks. That is named after the host, which pretend nodes may share.
func (m *mpi) houseDaemon(parent string) (variables []string, err error) {
	home, err := os.MkdirTemp(parent, "node-")
	if err != nil {
		return nil, err
	}
	m.homes = append(m.homes, home)
	return []string{"TMPDIR=" + home, "OMPI_MCA_btl_vader_backing_directory=" + home, "OMPI_MCA_btl_sm_backing_directory=" + home}, nil
}

func (m *mpi) ended(rank int) {
	if m.server != nil {
		m.server.Ended(rank)
	}
}

func (m *mpi) stop() {
	if m.server != nil {
		m.server.Stop()
	}
	for _, home := range m.homes {
		_ = tidy.RemoveAll(home) // what is left goes with the job
	}
}
