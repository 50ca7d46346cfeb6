package scontrol

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// subject is a kind of thing that update, create or delete takes. The setting
// that names one may stand anywhere among the others.
type subject struct {
	command
	// names are the keys that can name it.
	names  []keyword
	change func(s *session, name setting, settings []setting) error
}

func newSubject(kind subjectKind, help string, keys func() []string, change func(*session, setting, []setting) error) subject {
	args := "NAME"
	if keys != nil {
		args += " KEY=VALUE..."
	}
	return subject{command{keyword: keyword{name: kind.name}, args: args, operand: kind.operand, help: help, keyNames: keys}, kind.names, change}
}

type subjectKind struct {
	name    string
	operand getopt.Completion
	names   []keyword
}

var (
	jobKind         = subjectKind{"job", getopt.Jobs, []keyword{{"JobId", 3}}}
	namedJobKind    = subjectKind{"jobname", getopt.JobNames, []keyword{{"JobName", 4}}}
	stepKind        = subjectKind{"step", getopt.Jobs, []keyword{{"StepId", 4}}}
	nodeKind        = subjectKind{"node", getopt.Nodes, []keyword{{"NodeName", 3}}}
	partitionKind   = subjectKind{"partition", getopt.Partitions, []keyword{{"PartitionName", 3}}}
	reservationKind = subjectKind{"reservation", getopt.Reservations, []keyword{{"ReservationName", 3}}}
)

// The subjects are in the order in which they win: a job has a partition and a
// reservation, and a reservation has a partition.

func updatable() []subject {
	return []subject{
		newSubject(jobKind, "change jobs", keyNames(jobKeys), (*session).updateJobs),
		newSubject(stepKind, "change the time limit of a step", keyNames(stepKeys), (*session).updateStep),
		newSubject(namedJobKind, "change the jobs of a name", keyNames(jobKeys), (*session).updateNamedJobs),
		newSubject(reservationKind, "change a reservation", keyNames(reservationKeys), (*session).updateReservation),
		newSubject(nodeKind, "drain, resume or describe nodes", keyNames(nodeKeys), (*session).updateNodes),
		newSubject(partitionKind, "change a partition", keyNames(partitionKeys), (*session).updatePartition),
	}
}

func creatable() []subject {
	return []subject{
		newSubject(reservationKind, "set nodes or licences aside for a time", keyNames(reservationKeys), (*session).createReservation),
		newSubject(partitionKind, "add a partition", keyNames(partitionKeys), (*session).createPartition),
		newSubject(nodeKind, "", nil, (*session).refuseNodeChange),
	}
}

func deletable() []subject {
	return []subject{
		newSubject(reservationKind, "remove a reservation that no job uses", nil, (*session).deleteReservation),
		newSubject(partitionKind, "remove a partition that no job uses", nil, (*session).deletePartition),
		newSubject(nodeKind, "", nil, (*session).refuseNodeChange),
	}
}

// change hands the settings to the subject that they name, or returns unnamed.
func (s *session) change(subjects []subject, args []string, unnamed func() error) error {
	if len(args) == 0 {
		return s.tooFew()
	}
	settings := parseSettings(args)
	for _, candidate := range subjects {
		names := func(v setting) bool { _, ok := find(candidate.names, v.key); return ok }
		i := slices.IndexFunc(settings, names)
		if i < 0 {
			continue
		}
		name, rest := settings[i], slices.Concat(settings[:i], settings[i+1:])
		// "reservation ReservationName=x" gives the kind first, and the name later.
		if i := slices.IndexFunc(rest, names); name.bare && i >= 0 {
			name, rest = rest[i], slices.Concat(rest[:i], rest[i+1:])
		}
		return candidate.change(s, name, rest)
	}
	return unnamed()
}

func (s *session) update(args []string) error {
	return s.change(updatable(), args, func() error {
		if key := parseSettings(args)[0].key; (keyword{"SlurmctldDebug", 2}).matches(key) {
			return fmt.Errorf("update %s is not supported", key)
		}
		return complaint("No valid entity in update command\n" +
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
		if _, ok := find(candidate.names, kind); ok {
			return candidate.change(s, setting{text: args[0], key: kind, value: name}, nil)
		}
	}
	return complaint("Invalid deletion entity: %s", args[0])
}

func (s *session) tooFew() error { return complaint("too few arguments for %s keyword", s.word) }

func (s *session) refuseNodeChange(setting, []setting) error {
	return fmt.Errorf("%s node is not supported: edit [[nodes]] in cluster.toml", s.word)
}

// edit has plan work out a change to the cluster as it is now, and makes it. A
// refusal, by either, is reported after the context. A plan that is refused in part
// returns the rest along with the refusal.
func (s *session) edit(context string, plan func(*wire.ClusterState) (*cluster.Edits, error)) error {
	state, err := s.cluster()
	if err != nil {
		return err
	}
	edits, err := plan(state)
	if edits != nil {
		_, editErr := wire.Edit.Do(s.client, edits)
		err = cmp.Or(editErr, err)
	}
	code, refused := errors.AsType[job.Code](err)
	if !refused {
		return err
	}
	if refusal, ok := errors.AsType[*job.Refusal](err); ok {
		s.explain(refusal)
	}
	return fmt.Errorf("%w: %w", cli.Verbatim(context), code)
}

// updateError is the context of a refused update.
const updateError = "slurm_update error"

func updateRefused(code job.Code) error { return complaint("%s: %s", updateError, code) }

// checkUnused returns the refusal if a job that has not ended uses something.
func (s *session) checkUnused(refusal job.Code, uses func(*job.Job) bool) error {
	return wire.Jobs.Each(s.client, &wire.JobFilter{Unfinished: true}, func(j *job.Job) error {
		if !j.State.Ended() && uses(j) {
			return refusal
		}
		return nil
	})
}
