package sreport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/clause"
	"sloop/compat/job"
	"sloop/compat/unit"
)

// query is the conditions of one report. An empty list allows all.
type query struct {
	start, end, now                                   job.Time
	clusters, accounts, users, qos, partitions, sizes []string
	names, format, tres                               []string
	top                                               int
	tree, group, flat, asParent, countJobs            bool
}

func allows(list []string, name string) bool {
	return len(list) == 0 || slices.ContainsFunc(list, func(allowed string) bool { return strings.EqualFold(allowed, name) })
}

// The conditions that only some reports take.
const (
	usersWord      clause.Keyword = "U|sers"
	accountsWord   clause.Keyword = "A|ccounts Acct"
	qosWord        clause.Keyword = "Q|OS"
	partitionsWord clause.Keyword = "P|artitions"
	groupingWord   clause.Keyword = "Gr|ouping"
	topWord        clause.Keyword = "T|opCount"
	namesWord      clause.Keyword = "N|ames"
)

// readQuery reads the conditions of every report, and those that this one takes.
func (r *reporter) readQuery(takes clause.Keyword, words []string) (*query, error) {
	tres, err := r.chosenTRES()
	if err != nil {
		return nil, err
	}
	now := cli.Now()
	q := &query{now: job.TimeOf(now), top: 10, tres: tres, clusters: clause.Parse(r.clusters).Items()}
	takes = clause.Keyword(strings.TrimSpace(string(takes) + " C|lusters F|ormat S|tart E|nd"))
	for _, word := range words {
		c := clause.Parse(word)
		if c.Operator == clause.Bare {
			q.takeWord(c, takes)
		} else if !c.Is(takes) || !q.takeList(c) && !r.takeValue(q, c, now) {
			r.call.Sayf(" Unknown condition: %s\nUse keyword set to modify value", word)
			r.status = 1
		}
	}
	q.roundPeriod(now)
	return q, nil
}

// chosenTRES lists the resources to count, in Slurm's order.
func (r *reporter) chosenTRES() ([]string, error) {
	asked := strings.Split(cmp.Or(r.tres, "cpu"), ",")
	chosen := slices.DeleteFunc(r.cluster.TrackedTRES(), func(name string) bool { return !allows(asked, name) && !allows(asked, "all") })
	if len(chosen) == 0 {
		return nil, cli.Verbatim("sreport: fatal: No valid TRES given")
	}
	return chosen, nil
}

// takeWord reads a flag, or else names for the first condition that the report takes.
func (q *query) takeWord(c clause.Clause, takes clause.Keyword) {
	for _, flag := range []struct {
		word clause.Keyword
		into *bool
	}{{"Tree", &q.tree}, {"Group", &q.group}, {"Flat|View", &q.flat}, {"AcctAs|Parent", &q.asParent}, {"Print|JobCount", &q.countJobs}, {"All_|Clusters Where", new(bool)}} {
		if c.IsFlag(flag.word) {
			*flag.into = true
			return
		}
	}
	q.takeList(clause.Parse(takes.String() + "=" + c.Name))
}

// takeList reads a clause that is a list.
func (q *query) takeList(c clause.Clause) bool {
	for _, list := range []struct {
		word clause.Keyword
		into *[]string
	}{
		{usersWord, &q.users}, {accountsWord, &q.accounts}, {"C|lusters", &q.clusters}, {qosWord, &q.qos},
		{partitionsWord, &q.partitions}, {groupingWord, &q.sizes}, {namesWord, &q.names}, {"F|ormat", &q.format},
	} {
		if c.Is(list.word) {
			*list.into = append(*list.into, c.Items()...)
			return true
		}
	}
	return false
}

// takeValue reads a clause that has one value. As in Slurm, a bad date leaves the default.
func (r *reporter) takeValue(q *query, c clause.Clause, now time.Time) bool {
	var err error
	switch {
	case c.Is("S|tart"):
		q.start, err = unit.ParseDate(c.Value, now, unit.Past)
	case c.Is("E|nd"):
		q.end, err = unit.ParseDate(c.Value, now, unit.Past)
	case c.Is(topWord):
		q.top, err = strconv.Atoi(c.Value)
		if err != nil || q.top < 0 {
			q.top, err = 10, fmt.Errorf("sreport: error: Invalid value for TopCount (%s)", c.Value)
		}
	default:
		return false
	}
	if err != nil {
		r.call.Sayf("%v", err)
	}
	return true
}

// roundPeriod widens the period to whole hours. Slurm's default runs from the
// start of yesterday through the first hour of today.
func (q *query) roundPeriod(now time.Time) {
	at := func(t time.Time, days, hour int) job.Time {
		return job.TimeOf(time.Date(t.Year(), t.Month(), t.Day()+days, hour, 0, 0, 0, t.Location()))
	}
	floor := func(moment job.Time) job.Time {
		t := moment.Time().In(now.Location())
		return at(t, 0, t.Hour())
	}
	if q.start == 0 {
		q.start = at(now, -1, 0)
	}
	if q.end == 0 {
		q.end = at(now, 0, 1)
	}
	q.start = floor(q.start)
	q.end = max(floor(q.end.Whole().Add(job.Hour-job.Second)), q.start.Add(job.Hour))
}

// overlap is how many seconds of the period, up to now, lie between two moments.
// An end of 0 has not come yet.
func (q *query) overlap(from, to job.Time) int64 {
	if to == 0 {
		to = q.now
	}
	return max(0, min(to, q.end, q.now).Unix()-max(from, q.start).Unix())
}
