package complete

import (
	"errors"
	"strings"

	"sloop/cmd/internal/offline"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

func isNative(kind getopt.Completion) bool {
	return kind == getopt.Files || kind == getopt.Directories || kind == getopt.Programs || kind == getopt.Users
}

// kindOfKey tells what follows a key of scontrol's or sacctmgr's.
func kindOfKey(key string) getopt.Completion {
	return map[string]getopt.Completion{
		"jobid": getopt.Jobs, "job": getopt.Jobs, "partition": getopt.Partitions, "partitionname": getopt.Partitions,
		"nodename": getopt.Nodes, "nodes": getopt.Nodes, "nodelist": getopt.Nodes, "account": getopt.Accounts,
		"accounts": getopt.Accounts, "qos": getopt.QOSes, "reservationname": getopt.Reservations, "format": getopt.Fields,
	}[strings.ToLower(key)]
}

func (l *line) offerKind(kind getopt.Completion) {
	if isNative(kind) {
		l.native = kind
		return
	}
	switch kind {
	case "":
	case getopt.Jobs, getopt.JobNames:
		l.offerJobs(kind)
	case getopt.JobStates:
		for _, state := range job.States() {
			l.add(string(state), "")
		}
	case getopt.Signals:
		for name := range strings.FieldsSeq("HUP INT QUIT ABRT KILL ALRM TERM USR1 USR2 URG CONT STOP TSTP") {
			l.add(name, "")
		}
	case getopt.Fields:
		for _, field := range l.manual.Fields {
			if field.Name != "" {
				l.add(field.Name, field.Help)
			}
		}
	default:
		l.offerNames(kind)
	}
}

// offerNames, like offerJobs, has nowhere to report an error, so one only means that less is offered.
func (l *line) offerNames(kind getopt.Completion) {
	list := map[getopt.Completion]func(*cluster.Cluster) []string{
		getopt.Partitions: offline.Partitions, getopt.Nodes: offline.Nodes, getopt.Accounts: offline.Accounts, getopt.QOSes: offline.QOSes,
		getopt.Reservations: offline.Reservations, getopt.Features: offline.Features, getopt.Licenses: offline.Licenses,
	}[kind]
	if c, err := offline.Cluster(); err == nil {
		for _, name := range list(c) {
			l.add(name, "")
		}
	}
}

// mostJobs keeps a long queue from stalling the shell.
const mostJobs = 1000

func (l *line) offerJobs(kind getopt.Completion) {
	client, err := offline.NewClient()
	if err != nil {
		return
	}
	_ = wire.Jobs.Each(client, &wire.JobFilter{}, func(j *job.Job) error {
		switch {
		case len(l.candidates) >= mostJobs:
			return errors.New("enough")
		case kind == getopt.JobNames:
			l.add(j.Name, "")
		case j.Unsplit:
			l.add(j.ArrayID.String(), j.Name+", "+string(j.State))
		default:
			l.add(j.Label(), j.Name+", "+string(j.State))
		}
		return nil
	})
}
