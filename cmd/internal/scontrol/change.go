package scontrol

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/lookup"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/setting"
	"sloop/spool/admin"
	"sloop/spool/wire"
)

// subject is a kind of thing that update, create or delete takes. The setting
// that names one may stand anywhere among the others.
type subject struct {
	command
	// names are the keys that can name it.
	names  []setting.Keyword
	change func(s *session, name setting.Setting, settings []setting.Setting) error
}

func newSubject(kind subjectKind, help string, keys func() []string, change func(*session, setting.Setting, []setting.Setting) error) subject {
	args := "NAME"
	if keys != nil {
		args += " KEY=VALUE..."
	}
	return subject{command{Keyword: setting.Keyword{Name: kind.name}, args: args, operand: kind.operand, help: help, keyNames: keys}, kind.names, change}
}

type subjectKind struct {
	name    string
	operand getopt.Completion
	names   []setting.Keyword
}

var (
	jobKind         = subjectKind{"job", getopt.Jobs, []setting.Keyword{setting.Word("JobId", 3)}}
	namedJobKind    = subjectKind{"jobname", getopt.JobNames, []setting.Keyword{setting.Word("JobName", 4)}}
	stepKind        = subjectKind{"step", getopt.Jobs, []setting.Keyword{setting.Word("StepId", 4)}}
	nodeKind        = subjectKind{"node", getopt.Nodes, []setting.Keyword{setting.Word("NodeName", 3)}}
	partitionKind   = subjectKind{"partition", getopt.Partitions, []setting.Keyword{setting.Word("PartitionName", 3)}}
	reservationKind = subjectKind{"reservation", getopt.Reservations, []setting.Keyword{setting.Word("ReservationName", 3)}}
)

// The subjects are in the order in which they win: a job has a partition and a
// reservation, and a reservation has a partition.

func updatable() []subject {
	return []subject{
		newSubject(jobKind, "change jobs", setting.KeyNames(jobKeys), (*session).updateJobs),
		newSubject(stepKind, "change the time limit of a step", setting.KeyNames(stepKeys), (*session).updateStep),
		newSubject(namedJobKind, "change the jobs of a name", setting.KeyNames(jobKeys), (*session).updateNamedJobs),
		clusterSubject(reservationKind, "change a reservation", admin.UpdateReservation),
		clusterSubject(nodeKind, "drain, resume or describe nodes", admin.UpdateNodes),
		clusterSubject(partitionKind, "change a partition", admin.UpdatePartition),
	}
}

func creatable() []subject {
	return []subject{
		clusterSubject(reservationKind, "set nodes or licences aside for a time", admin.CreateReservation),
		clusterSubject(partitionKind, "add a partition", admin.CreatePartition),
		newSubject(nodeKind, "", nil, (*session).refuseNodeChange),
	}
}

func deletable() []subject {
	return []subject{
		clusterSubject(reservationKind, "remove a reservation that no job uses", admin.DeleteReservation),
		clusterSubject(partitionKind, "remove a partition that no job uses", admin.DeletePartition),
		newSubject(nodeKind, "", nil, (*session).refuseNodeChange),
	}
}

// change hands the settings to the subject that they name, or returns unnamed.
func (s *session) change(subjects []subject, args []string, unnamed func() error) error {
	if len(args) == 0 {
		return s.tooFew()
	}
	settings := setting.Parse(args)
	for _, candidate := range subjects {
		names := func(v setting.Setting) bool { _, ok := setting.Find(candidate.names, v.Key); return ok }
		i := slices.IndexFunc(settings, names)
		if i < 0 {
			continue
		}
		name, rest := settings[i], slices.Concat(settings[:i], settings[i+1:])
		// "reservation ReservationName=x" gives the kind first, and the name later.
		if i := slices.IndexFunc(rest, names); name.Bare && i >= 0 {
			name, rest = rest[i], slices.Concat(rest[:i], rest[i+1:])
		}
		return candidate.change(s, name, rest)
	}
	return unnamed()
}

func (s *session) update(args []string) error {
	return s.change(updatable(), args, func() error {
		if key := setting.Parse(args)[0].Key; (setting.Word("SlurmctldDebug", 2)).Matches(key) {
			return fmt.Errorf("update %s is not supported", key)
		}
		return setting.Complainf("No valid entity in update command\n" +
			`Input line must include "NodeName", "PartitionName", "Reservation", "JobId", or "SlurmctldDebug"`)
	})
}

func (s *session) create(args []string) error {
	return s.change(creatable(), args, func() error { return fmt.Errorf("Invalid creation entity: %s", args[0]) })
}

// delete takes "KIND=NAME" or "KIND NAME".
func (s *session) delete(args []string) error {
	if len(args) == 0 {
		return s.tooFew()
	}
	kind, name, joined := strings.Cut(args[0], "=")
	if !joined {
		if len(args) != 2 {
			return errors.New("Proper format is 'delete <ENTITY>=<ID>' or 'delete <ENTITY> <ID>'")
		}
		name = args[1]
	}
	for _, candidate := range deletable() {
		if _, ok := setting.Find(candidate.names, kind); ok {
			return candidate.change(s, setting.Setting{Text: args[0], Key: kind, Value: name}, nil)
		}
	}
	return setting.Complainf("Invalid deletion entity: %s", args[0])
}

func (s *session) tooFew() error {
	return setting.Complainf("too few arguments for %s keyword", s.word)
}

func (s *session) refuseNodeChange(setting.Setting, []setting.Setting) error {
	return fmt.Errorf("%s node is not supported: edit [[nodes]] in cluster.toml", s.word)
}

// clusterSubject is a part of the cluster, whose changes the dispatcher decides.
func clusterSubject(kind subjectKind, help string, verb admin.Verb) subject {
	keys := verb.Keys
	if verb == admin.DeletePartition || verb == admin.DeleteReservation {
		keys = nil
	}
	return newSubject(kind, help, keys, func(s *session, name setting.Setting, settings []setting.Setting) error {
		return s.administer(&admin.Request{Verb: verb, Name: name, Settings: settings})
	})
}

func (s *session) administer(request *admin.Request) error {
	request.Resolve(cli.Now(),
		func(name string) bool { _, ok := lookup.User(name); return ok },
		func(name string) bool { _, ok := lookup.Group(name); return ok })
	reply, err := wire.Administer.Do(s.client, request)
	if refusal, ok := errors.AsType[*job.Refusal](err); ok {
		s.explain(refusal)
		return refusal.Code
	} else if err != nil {
		return err
	}
	s.explain(&job.Refusal{Details: reply.Details})
	s.call.Printf("%s", reply.Output)
	switch {
	case reply.Bare:
		return setting.Complaint(reply.Error)
	case reply.Error != "":
		return errors.New(reply.Error)
	}
	return nil
}
