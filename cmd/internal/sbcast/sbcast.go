// Package sbcast is the command that copies a file to the nodes of a job.
package sbcast

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"sloop/cmd/internal/allocate"
	"sloop/cmd/internal/broadcast"
	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/spool/wire"
)

// Command is sbcast.
var Command = &cli.Command{Name: "sbcast", Summary: "copy a file to the nodes of a job", Manual: manual, Run: run}

// failure is the status of most errors that come before the copy.
const failure = 255

func run(call *cli.Call) int {
	s := settings{call: call, excluded: broadcast.SystemLibraries, job: os.Getenv("SLURM_JOB_ID")}
	if err := getopt.ApplyEnv(options, &s, os.LookupEnv); err != nil {
		return syntax.Report(call, err)
	}
	names, status, done := syntax.Parse(call, &s)
	switch {
	case done:
		return status
	case len(names) != 2:
		call.Sayf("Need two file names, have %d names\nTry \"sbcast --help\" for more information", len(names))
		return 1
	case s.job == "":
		call.Errorf("Need a job id to run this command.  Run from within a Slurm job or use the --jobid option.")
		return 1
	case strings.HasSuffix(names[1], "/"):
		call.Errorf("Target filename cannot be a directory.")
		return 1
	}
	nodes, status := s.findNodes()
	if status != 0 {
		return status
	}
	return s.send(names[0], names[1], nodes)
}

// findNodes returns the nodes to copy to, or says why not and returns a status.
func (s *settings) findNodes() (nodes []string, status int) {
	ref, err := allocate.ParseRef(s.job)
	if err != nil {
		s.call.Infof("fatal: %v", err)
		return nil, 1
	}
	nodes, err = s.nodesOf(ref)
	switch {
	case errors.Is(err, job.ErrInvalidJobID) && ref.Step == nil && ref.HetOffset == nil:
		s.call.Errorf("Failed to load JobId=%s: '%v'", s.job, err)
		return nil, 1
	case err != nil:
		s.call.Errorf("Slurm job %s lookup error: %v", s.job, err)
		return nil, failure
	case s.nodes == "":
		return nodes, 0
	}
	wanted, err := hostlist.Expand(s.nodes)
	if err != nil || slices.ContainsFunc(wanted, func(node string) bool { return !slices.Contains(nodes, node) }) {
		s.call.Errorf("Not all nodes in --nodelist/-w '%s' are in job %s.", s.nodes, s.job)
		return nil, failure
	}
	return wanted, 0
}

func (s *settings) nodesOf(ref job.Ref) ([]string, error) {
	client, err := wire.NewClient()
	if err != nil {
		return nil, err
	}
	found, err := allocate.Find(client, ref)
	if err != nil {
		return nil, err
	}
	s.places = found.Places
	if ref.Step == nil {
		return job.NodeNames(found.Record().Allocation.Shares), nil
	}
	grant, link, err := found.Attach(*ref.Step)
	if err != nil {
		return nil, err
	}
	return job.NodeNames(grant.Step.Shares), link.Close()
}

func (s *settings) send(path, destination string, nodes []string) int {
	source, err := os.Open(path)
	if err != nil {
		s.call.Errorf("Can't open `%s`: %s", path, message.Strerror(err))
		return failure
	}
	defer source.Close()
	if info, err := source.Stat(); err == nil && !info.Mode().IsRegular() {
		s.call.Errorf("Can't mmap file `%s`, No such device.", path)
		return failure
	}
	if s.verbose {
		s.call.Infof("source     = %s\nsbcast: dest       = %s\nsbcast: node_list  = %s", path, destination, hostlist.Compress(nodes))
	}
	status, outcomes := 0, map[string]error{}
	for _, node := range nodes {
		target := s.places.Reach(destination, node)
		err, done := outcomes[target]
		if !done {
			err = s.copy(source, target)
			outcomes[target] = err
		}
		// Where the nodes have a TMPDIR each, one of them may hold the source.
		if err != nil && (!errors.Is(err, broadcast.ErrSameFile) || s.places.Reach(destination, nodes[0]) == s.places.Reach(destination, nodes[len(nodes)-1])) {
			s.call.Errorf("REQUEST_FILE_BCAST(%s): %s", node, message.Strerror(err))
			errno, _ := errors.AsType[syscall.Errno](err)
			status = cmp.Or(int(errno), 1)
		}
	}
	return status
}

func (s *settings) copy(source *os.File, destination string) error {
	_, err := source.Seek(0, io.SeekStart)
	if err == nil {
		err = s.Copy(source, destination)
	}
	if err == nil && s.libraries {
		err = s.CopyLibraries(source.Name(), destination, s.excluded)
	}
	return err
}
