package squeue

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/lookup"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/queue"
	"sloop/compat/unit"
)

const (
	lettersVariable = "SQUEUE_FORMAT"
	fieldsVariable  = "SQUEUE_FORMAT2"

	shortFormat = "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R"
	longFormat  = "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R"
	startFormat = "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R"
	stateFormat = "%.18i %.2t"
	stepFormat  = "%.15i %.8j %.9P %.8u %.9M %N"

	jobOrder  = "P,t,-p"
	stepOrder = "P,i"
)

// complete turns the options into the Query.
func (s *settings) complete(call *cli.Call) error {
	if s.long && s.letters != nil {
		return fatal("Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.")
	}
	if s.OnlyState && s.asksForMoreThanState() {
		return fatal("Option --only-job-state only works alone, with -j (--jobs) and/or -t (--states) parameters, " +
			"parameters for cluster/federation selection, and the printing options.")
	}
	if s.start && !s.Steps {
		s.states, s.sort = cmp.Or(s.states, new("PD")), cmp.Or(s.sort, new("S"))
	}
	s.chooseFormat()
	if value, set := os.LookupEnv(jobtext.TaskLimitVariable); set {
		s.TaskLimit = new(jobtext.ParseTaskLimit(value, set))
	}
	if err := s.readLists(); err != nil {
		return err
	}
	for _, name := range s.items(s.users) {
		if uid, ok := lookup.User(name); ok {
			s.Users = append(s.Users, uid)
		} else {
			call.Errorf("Invalid user: %s\n", name)
		}
	}
	s.Nothing = s.Nothing || s.users != nil && s.Users == nil
	return nil
}

func (s *settings) asksForMoreThanState() bool {
	return s.long || s.start || s.Steps || s.EachPartition || s.Nodes != nil || s.traits != s.inherited
}

func (s *settings) chooseFormat() {
	if s.letters == nil && s.fields == nil && !s.long && !s.start && !s.Steps {
		if value, set := os.LookupEnv(lettersVariable); set {
			s.letters = &value
		} else if value, set := os.LookupEnv(fieldsVariable); set {
			s.fields = &value
		}
	}
	s.ByName = s.fields != nil
	switch {
	case s.letters != nil || s.fields != nil:
		s.Format = *cmp.Or(s.letters, s.fields)
	case s.Steps:
		s.Format = stepFormat
	case s.start:
		s.Format = startFormat
	case s.long:
		s.Format = longFormat
	case s.OnlyState:
		s.Format = stateFormat
	default:
		s.Format = shortFormat
	}
	switch {
	case s.sort != nil:
		s.Sort = *s.sort
	case s.Steps:
		s.Sort = stepOrder
	default:
		s.Sort = jobOrder
	}
}

// items splits a list, and notes one that was given but is empty.
func (s *settings) items(list *string) []string {
	if list == nil {
		return nil
	}
	items := lookup.Items(*list)
	s.Nothing = s.Nothing || len(items) == 0
	return items
}

func (s *settings) readLists() error {
	s.Accounts, s.Licenses, s.Names = s.items(s.accounts), s.items(s.licenses), s.items(s.names)
	s.Partitions, s.QOS, s.Reservations = s.items(s.partitions), s.items(s.qos), s.items(s.reserved)
	for _, text := range s.items(s.jobs) {
		ref, err := jobtext.ParseID(text)
		if err != nil {
			return fmt.Errorf("Invalid job id: %s", text)
		}
		pick := queue.Pick{ID: ref.ID}
		if ref.Tasks != nil {
			pick.Task = new(ref.Tasks.First())
		}
		s.Picks = append(s.Picks, pick)
	}
	for _, text := range s.items(s.steps) {
		pick, err := parseStep(text)
		if err != nil {
			return err
		}
		s.StepPicks = append(s.StepPicks, pick)
	}
	return s.readStates()
}

// parseStep reads JOB[_TASK].STEP. As in Slurm, a step that is no number is 0.
func parseStep(text string) (queue.Pick, error) {
	jobText, stepText, _ := strings.Cut(text, ".")
	if stepText == "" {
		return queue.Pick{}, fmt.Errorf("Invalid job_step id: %s.??", jobText)
	}
	idText, taskText, isTask := strings.Cut(jobText, "_")
	id, _ := strconv.ParseUint(idText, 10, 32)
	step, _, _ := unit.LeadingInt(stepText)
	if id == 0 || step < 0 {
		return queue.Pick{}, fmt.Errorf("Invalid job_step id: %d.%d", id, step)
	}
	pick := queue.Pick{ID: job.ID(id), Step: new(job.StepID(step))}
	if isTask {
		task, _, _ := unit.LeadingInt(taskText)
		pick.Task = new(uint32(task))
	}
	return pick, nil
}

// stateNames are the states as squeue lists them.
const stateNames = "pending,running,suspended,completed,cancelled,failed,timeout,node_fail,preempted," +
	"boot_fail,deadline,out_of_memory,completing,configuring,expediting,resizing,resv_del_hold,requeued," +
	"requeue_fed,requeue_hold,revoked,signaling,special_exit,stage_out,stopped"

// expediting is a state that no job here is ever in.
const expediting job.State = "EXPEDITING"

func (s *settings) readStates() error {
	if s.states != nil && strings.EqualFold(*s.states, "all") {
		s.AllStates = true
		return nil
	}
	for _, name := range s.items(s.states) {
		state, ok := job.ParseState(name)
		if strings.EqualFold(name, string(expediting)) {
			state = expediting
		} else if !ok {
			return cli.Verbatim("squeue: error: Invalid job state specified: " + name +
				"\nsqueue: error: Valid job states include: " + stateNames + "\n")
		}
		s.States = append(s.States, state)
	}
	return nil
}
