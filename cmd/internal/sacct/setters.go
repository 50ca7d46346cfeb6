package sacct

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/lookup"
	"sloop/compat/accounting"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/unit"
)

func fatalf(format string, args ...any) error { return cli.Fatalf("sacct", format, args...) }

// addItems adds to a list. An empty value is a name that no job has.
func addItems[List ~[]string](list *List, value string) error {
	*list = append(*list, strings.Split(strings.Trim(value, `"'`), ",")...)
	return nil
}

func addFormat(s *settings, fields string) error {
	s.Format += fields + ","
	return nil
}

func addJobs(s *settings, list string) error {
	refs, err := accounting.ParseRefs(list)
	if err != nil {
		return fatalf("%v", err)
	}
	s.Refs = append(s.Refs, refs...)
	return nil
}

func addUsers(s *settings, list string) error {
	s.allUsers = list == "-1"
	if s.allUsers {
		return nil
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(list, ","), ",") {
		uid, ok := lookup.User(name)
		if !ok || uid != lookup.Me() && !exists(user.LookupId, uid) {
			return fmt.Errorf("Invalid user id: %s", name)
		}
		s.Users = append(s.Users, uid)
	}
	return nil
}

func addGroups(s *settings, list string) error {
	for _, name := range lookup.Items(list) {
		gid, ok := lookup.Group(name)
		if !ok || int(gid) != os.Getgid() && !exists(user.LookupGroupId, gid) {
			return fmt.Errorf("Invalid group id: %s", name)
		}
		s.Groups = append(s.Groups, gid)
	}
	return nil
}

// exists reports whether the host has an entry for a number.
func exists[Entry any, ID job.UID | job.GID](find func(string) (Entry, error), id ID) bool {
	_, err := find(fmt.Sprint(id))
	return err == nil
}

func addAssociations(s *settings, list string) error {
	for _, text := range lookup.Items(list) {
		id, err := strconv.Atoi(text)
		if err != nil {
			return fmt.Errorf("Invalid association id: %s", text)
		}
		s.Associations = append(s.Associations, id)
	}
	return nil
}

// stateNames are the states that history keeps.
var stateNames = []string{
	"PENDING", "RUNNING", "SUSPENDED", "COMPLETED", "CANCELLED", "FAILED", "TIMEOUT", "NODE_FAIL",
	"PREEMPTED", "BOOT_FAIL", "DEADLINE", "OUT_OF_MEMORY",
}

func addStates(s *settings, list string) error {
	for _, name := range lookup.Items(list) {
		state, ok := job.ParseState(name)
		switch {
		case !ok:
			return fatalf("unrecognized job state value '%s'", name)
		case !slices.Contains(stateNames, string(state)) && state != job.Requeued && state != job.Resizing && state != job.Revoked:
			return fatalf("job state %s is not supported / accounted", name)
		}
		s.States = append(s.States, state)
	}
	return nil
}

func addReasons(s *settings, list string) error {
	for _, name := range lookup.Items(list) {
		if !reasons().Has(name) {
			return fatalf("unrecognized job reason value '%s'", name)
		}
		s.Reasons = append(s.Reasons, name)
	}
	return nil
}

var flagNames = job.Names{"SchedSubmit", "SchedMain", "SchedBackfill", "SchedNotSet", "StartReceived"}

func addFlags(s *settings, list string) error {
	for _, name := range lookup.Items(list) {
		if !flagNames.Has(name) {
			return fmt.Errorf("str_2_job_flags: Invalid job flag %s", name)
		}
		s.Flags = append(s.Flags, name)
	}
	return nil
}

func setTime(moment *job.Time, text string) (err error) {
	*moment, err = unit.ParseDate(text, cli.Now(), unit.Past)
	if err != nil {
		return cli.Verbatim(err.Error())
	}
	return nil
}

func setRange(r *accounting.Range, text, resource string) error {
	least, most, ranged := strings.Cut(text, "-")
	var ok, mostOK bool
	r.Min, ok = unit.ParseCount(least)
	r.Max, mostOK = unit.ParseCount(most)
	if !ok || ranged && !mostOK {
		return fmt.Errorf("Invalid numeric value \"%s\" for requested %s range.", text, resource)
	}
	return nil
}

func setLimit(limit *int64, text string) error {
	minutes, ok := unit.ParseMinutes(text)
	if !ok || minutes == 0 {
		return fatalf("Invalid time limit specification")
	}
	*limit = int64(minutes)
	return nil
}

// setNodes heeds only the first list. An empty one has a name that no node has.
func setNodes(s *settings, list string) error {
	s.nodeLists = append(s.nodeLists, list)
	if len(s.nodeLists) > 1 {
		return nil
	}
	nodes, err := hostlist.Expand(list)
	if err != nil {
		return errors.New("Invalid argument")
	}
	s.Nodes = append(nodes, "")
	return nil
}

func setUnits(s *settings, text string) error {
	var ok bool
	s.Units.Scale, ok = unit.ParseScale(text)
	if !ok {
		return cli.Verbatim(fmt.Sprintf("sacct: error: Invalid unit type '%.1s'. Possible options are 'KMGTP'\n%v",
			text, fatalf("Invalid unit type")))
	}
	return nil
}

func setWholeHet(s *settings, value string) error {
	switch strings.ToLower(value) {
	case "", "yes", "y":
		s.wholeHet = job.Yes
	case "no", "n":
		s.wholeHet = job.No
	default:
		return fmt.Errorf("Invalid --whole-hetjob value \"%s\". Valid values: [yes|no].", value)
	}
	return nil
}

func setFile(s *settings, path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return cli.Verbatim(path + " is not a valid file")
	}
	s.completion = true
	return nil
}

func listFields(s *settings, _ string) error {
	s.topic, s.topicWidth = accounting.Fields().Names(), 19
	return nil
}

func listStates(s *settings, _ string) error {
	s.topic, s.topicWidth = stateNames, 19
	return nil
}

func listReasons(s *settings, _ string) error {
	s.topic, s.topicWidth = reasons(), 39
	return nil
}
