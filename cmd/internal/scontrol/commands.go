package scontrol

import (
	"math"
	"slices"
	"strings"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/getopt"
	"sloop/compat/setting"
	"sloop/spool/wire"
)

// command is one of scontrol's commands, or one of the things that show,
// update, create or delete takes.
type command struct {
	setting.Keyword
	// least and most bound the number of arguments.
	least, most int
	args        string
	// help is empty for a command that the manual leaves out.
	help     string
	operand  getopt.Completion
	keyNames func() []string
	run      func(s *session, args []string) error
	// lack says why a command has no run.
	lack string
}

func (c command) keys() []string {
	if c.keyNames == nil {
		return nil
	}
	return c.keyNames()
}

const many = math.MaxInt

func commands() []command {
	return slices.Concat(jobAndClusterCommands(), sessionCommands(), lackingCommands())
}

func jobAndClusterCommands() []command {
	return []command{
		{Keyword: setting.Word("show", 3), least: 1, most: many, run: (*session).show},
		{Keyword: setting.Word("update", 1), most: many, run: (*session).update},
		{Keyword: setting.Word("create", 2), most: many, run: (*session).create},
		{Keyword: setting.Word("delete", 3), most: many, run: (*session).delete},
		jobVerb("hold", 4, wire.Hold, "keep pending jobs from starting"),
		jobVerb("holdu", 5, wire.UserHold, ""),
		jobVerb("uhold", 5, wire.UserHold, "hold jobs so that their owner may release them"),
		jobVerb("release", 3, wire.Release, "let held jobs start"),
		jobVerb("requeue", 3, wire.Requeue, "stop batch jobs, or take finished ones, and queue them again"),
		jobVerb("requeuehold", 11, wire.RequeueHold, "requeue jobs and hold them"),
		jobVerb("suspend", 2, wire.Suspend, "freeze running jobs and free their CPUs"),
		jobVerb("resume", 3, wire.Resume, "continue suspended jobs"),
		jobVerb("top", 3, wire.Top, "put jobs ahead of their owner's others"),
		{Keyword: setting.Word("notify", 1), least: 2, most: many, args: "JOB MESSAGE", operand: getopt.Jobs,
			help: "write a message to a running job's output", run: (*session).notify},
		{Keyword: setting.Word("wait_job", 2), least: 1, most: 1, args: "JOB", operand: getopt.Jobs,
			help: "check that a job's nodes are ready", run: (*session).waitJob},
		{Keyword: setting.Word("write", 5), least: 1, most: 3, args: "batch_script JOB [FILE|-] | config [FILE]",
			help: "save the script that a job was submitted with, or the cluster as a slurm.conf", run: (*session).write},
		{Keyword: setting.Word("completing", 2), help: "list the jobs whose processes are still being ended", run: (*session).completing},
		{Keyword: setting.Word("listpids", 1), most: 2, args: "[JOB[.STEP]]", operand: getopt.Jobs,
			help: "list the processes of jobs", run: (*session).listPIDs},
		{Keyword: setting.Word("pidinfo", 3), most: 1, args: "PID", help: "say which job a process belongs to", run: (*session).pidInfo},
		{Keyword: setting.Word("listjobs", 5), most: 1, args: "[NODE]", operand: getopt.Nodes, help: "list the running jobs", run: (*session).listJobs},
		{Keyword: setting.Word("liststeps", 5), most: 1, args: "[NODE]", operand: getopt.Nodes, help: "list the running steps", run: (*session).listSteps},
		{Keyword: setting.Word("ping", 3), help: "check that the dispatcher answers", run: (*session).ping},
		{Keyword: setting.Word("token", 3), most: many, args: "[lifespan=SECONDS] [username=USER]", help: "print a token for slurmrestd", run: (*session).token},
		{Keyword: setting.Word("reconfigure", 3), help: "read cluster.toml again", run: (*session).reconfigure},
	}
}

func sessionCommands() []command {
	return []command{
		{Keyword: setting.Word("version", 4), help: "print the version of Slurm that sloop follows",
			run: func(s *session, _ []string) error { s.call.Printf("slurm %s\n", cli.SlurmVersion()); return nil }},
		{Keyword: setting.Word("help", 2), help: "print this help", run: (*session).help},
		{Keyword: setting.Word("cluster", 2), most: 1,
			run: func(s *session, args []string) error { return s.call.CheckClusters(s.client, strings.Join(args, "")) }},
		{Keyword: setting.Word("all", 2), most: many, run: func(s *session, _ []string) error { s.all = true; return nil }},
		{Keyword: setting.Word("hide", 2), most: many, run: func(s *session, _ []string) error { s.all, s.details = false, false; return nil }},
		mode("details", 1, func(s *session) { s.details = true }),
		mode("oneliner", 1, func(s *session) { s.oneLine = true }),
		mode("quiet", 4, func(s *session) { s.quiet = true }),
		mode("verbose", 4, func(s *session) { s.quiet = false }),
		mode("exit", 2, func(s *session) { s.over = true }),
		mode("quit", 4, func(s *session) { s.over = true }),
	}
}

func lackingCommands() []command {
	const (
		noDaemons = "the nodes have no daemons, and the dispatcher has one log"
		noPower   = "the nodes are all this machine"
	)
	return []command{
		lacking("shutdown", 8, "use sloop stop"),
		lacking("cancel_reboot", 3, noPower),
		lacking("power", 3, noPower),
		lacking("reboot_nodes", 3, noPower),
		lacking("errnumstr", 2, "errors have texts and no numbers"),
		lacking("fsdampeningfactor", 3, "fair share is not dampened"),
		lacking("getaddrs", 4, noDaemons),
		lacking("getent", 4, "jobs use the host's own user database"),
		lacking("schedloglevel", 3, noDaemons),
		lacking("setdebug", 2, noDaemons),
		lacking("setdebugflags", 9, noDaemons),
		lacking("takeover", 8, "there is no backup controller"),
	}
}

// mode is a command that sets something for the rest of the session.
func mode(name string, shortest int, set func(*session)) command {
	return command{Keyword: setting.Word(name, shortest), run: func(s *session, _ []string) error { set(s); return nil }}
}

// lacking is one of Slurm's commands that means nothing here.
func lacking(name string, shortest int, why string) command {
	return command{Keyword: setting.Word(name, shortest), lack: why}
}

func (s *session) help([]string) error {
	s.call.Printf("%s", manual().Help(s.call.Name))
	return nil
}

func (s *session) ping([]string) error {
	began := time.Now()
	state, err := s.cluster()
	if err == nil && !s.dumped(state, func(d *dump.Document) { d.Ping(time.Since(began)) }) {
		s.printUp(state)
	}
	return err
}

func (s *session) printUp(state *wire.ClusterState) {
	s.call.Printf("Slurmctld(primary) at %s is UP\n", state.Cluster.Host.Name)
}

func (s *session) reconfigure([]string) error {
	if _, err := wire.Reconfigure.Do(s.client, &wire.Reconfiguration{PullsTriggers: true}); err != nil {
		return setting.Complainf("slurm_reconfigure error:%v", err)
	}
	return nil
}
