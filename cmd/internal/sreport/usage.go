package sreport

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// eachJob visits every attempt that the query covers, with the resource-seconds
// that it was allocated in the period.
func (r *reporter) eachJob(q *query, visit func(j *job.Job, used cluster.TRES)) error {
	if !allows(q.clusters, r.cluster.Name) && !r.cluster.Open {
		return nil
	}
	return wire.History.Each(r.client, &wire.HistoryFilter{Since: q.start, Until: q.end, Duplicates: true}, func(j *job.Job) error {
		if !allows(q.users, j.User) || !allows(q.qos, j.QOS) || !slices.ContainsFunc(j.Partitions, func(p string) bool { return allows(q.partitions, p) }) {
			return nil
		}
		var used cluster.TRES
		if j.Allocation != nil {
			if seconds := min(q.overlap(j.StartTime, j.EndTime), j.Elapsed(q.now).Seconds()); seconds > 0 {
				used = used.Plus(cluster.TRESOf(j.Allocation.Size()), seconds)
			}
		}
		visit(j, used)
		return nil
	})
}

// path lists the accounts from the root down to the named one, which may be gone by now.
func (r *reporter) path(account string) []string {
	var names []string
	for _, above := range slices.Backward(r.cluster.Chain(account)) {
		names = append(names, above.Name)
	}
	if names == nil {
		return []string{cluster.RootAccount, account}
	}
	return names
}

// subject is what one line of a report adds up. Some of its parts are empty.
type subject struct{ account, user, qos string }

// sum adds each job's usage to the subjects that it counts for.
func (r *reporter) sum(q *query, subjects func(*job.Job) []subject) (map[subject]cluster.TRES, error) {
	sums := map[subject]cluster.TRES{}
	err := r.eachJob(q, func(j *job.Job, used cluster.TRES) {
		if used == nil {
			return
		}
		for _, s := range subjects(j) {
			sums[s] = sums[s].Plus(used, 1)
		}
	})
	return sums, err
}

// chosenPath is the part of an account's path from the first account that the query names.
func (r *reporter) chosenPath(q *query, account string) []string {
	path := r.path(account)
	if i := slices.IndexFunc(path, func(name string) bool { return allows(q.accounts, name) }); i >= 0 {
		return path[i:]
	}
	return nil
}

func (r *reporter) accountsByUser(q *query) error {
	return r.accountTree(q, "Cluster/Account/User Utilization", "Cluster,Account,Login,Proper", func(j *job.Job) (subjects []subject) {
		for _, account := range r.chosenPath(q, j.Account) {
			if q.users == nil {
				subjects = append(subjects, subject{account: account})
			}
			if account == j.Account {
				subjects = append(subjects, subject{account: account, user: j.User})
			}
		}
		return subjects
	})
}

func (r *reporter) accountsByQOS(q *query) error {
	return r.accountTree(q, "Cluster/Account/QOS Utilization", "Cluster,Account,QOS", func(j *job.Job) (subjects []subject) {
		for _, account := range r.chosenPath(q, j.Account) {
			subjects = append(subjects, subject{account: account, qos: j.QOS})
		}
		return subjects
	})
}

func (r *reporter) accountTree(q *query, title, format string, subjects func(*job.Job) []subject) error {
	sums, err := r.sum(q, subjects)
	if err != nil {
		return err
	}
	s := r.newSheet(q)
	for _, who := range slices.SortedFunc(maps.Keys(sums), func(a, b subject) int {
		return cmp.Or(slices.Compare(r.path(a.account), r.path(b.account)), cmp.Compare(a.user, b.user), cmp.Compare(a.qos, b.qos))
	}) {
		used := sums[who]
		if q.tree && q.users == nil {
			who.account = strings.Repeat(" ", len(r.chosenPath(q, who.account))-1+min(len(who.user), 1)) + who.account
		}
		s.add(who, used)
	}
	return s.write(s.title(title), s.withUsed(format), s.clusterFields())
}

func (r *reporter) usersByAccount(q *query) error {
	return r.ranking(q, "Cluster/User/Account Utilization", 0, (*sheet).clusterFields)
}

func (r *reporter) topUsers(q *query) error {
	return r.ranking(q, "Top "+decimal(int64(q.top))+" Users", q.top, (*sheet).userFields)
}

// ranking lists users by what they used of the first resource, up to a limit unless that is 0.
func (r *reporter) ranking(q *query, title string, limit int, fields func(*sheet) report.Table[line]) error {
	sums, err := r.sum(q, func(j *job.Job) []subject {
		if r.chosenPath(q, j.Account) == nil {
			return nil
		}
		return []subject{{account: j.Account, user: j.User}}
	})
	if err != nil {
		return err
	}
	if q.group {
		sums = byUser(sums)
	}
	ranked := slices.SortedFunc(maps.Keys(sums), func(a, b subject) int {
		byName := cmp.Or(cmp.Compare(a.user, b.user), cmp.Compare(a.account, b.account))
		if r.byName {
			return byName
		}
		return cmp.Or(cmp.Compare(sums[b][q.tres[0]], sums[a][q.tres[0]]), byName)
	})
	s := r.newSheet(q)
	for _, who := range ranked[:min(len(ranked), cmp.Or(limit, len(ranked)))] {
		s.add(who, sums[who])
	}
	return s.write(s.title(title), s.withUsed("Cluster,Login,Proper,Account"), fields(s))
}

// byUser joins each user's accounts into one subject.
func byUser(sums map[subject]cluster.TRES) map[subject]cluster.TRES {
	accounts, totals := map[string][]string{}, map[string]cluster.TRES{}
	for who, used := range sums {
		accounts[who.user], totals[who.user] = append(accounts[who.user], who.account), totals[who.user].Plus(used, 1)
	}
	joined := map[subject]cluster.TRES{}
	for user, names := range accounts {
		slices.Sort(names)
		joined[subject{account: strings.Join(names, ", "), user: user}] = totals[user]
	}
	return joined
}

// utilization counts as planned the idle CPU time for which eligible jobs waited.
func (r *reporter) utilization(q *query) error {
	var allocated cluster.TRES
	var waited int64
	active := false
	err := r.eachJob(q, func(j *job.Job, used cluster.TRES) {
		active, allocated = true, allocated.Plus(used, 1)
		until := j.EndTime
		if j.Allocation != nil {
			until = j.StartTime
		}
		if j.EligibleTime != 0 {
			waited += int64(j.Asked.CPUs) * q.overlap(j.EligibleTime, until)
		}
	})
	if err != nil {
		return err
	}
	s := r.newSheet(q)
	s.query.tres = cluster.Without(q.tres, []string{"node"}) // jobs share nodes, so their times do not add up
	if active {
		s.add(subject{}, allocated)
	}
	for i, l := range s.lines {
		if l.tres == "cpu" {
			s.lines[i].planned = max(0, min(waited, l.capacity-l.used))
		}
	}
	return s.write("Cluster Utilization "+s.period(), s.withTRES("Cluster")+",Allocated,Down,PlannedDown,Idle,Planned,Reported", s.utilizationFields())
}
