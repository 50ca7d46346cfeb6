package restapi

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"sloop/cmd/internal/sacctmgr"
	"sloop/compat/job"
)

func pingDatabase(x *exchange) { x.show(sacctmgr.Command, "ping") }
func showTRES(x *exchange)     { x.show(sacctmgr.Command, "show", "tres") }

func showClusters(x *exchange) {
	x.query.ignore("update_time")
	x.showEntries("cluster", "clusters", nil)
}

// showEntries takes the path's name as one more condition. Nothing that was deleted is kept, so asking for that adds nothing.
func (x *exchange) showEntries(kind, plural string, words []string) {
	x.query.ignore("with_deleted", "DELETED", "Include deleted QOS", "Include deleted associations", "with_wckeys")
	if x.subject != "" {
		words = append(words, "Name="+x.name(x.subject))
	}
	x.show(sacctmgr.Command, append([]string{"show", kind}, words...)...)
	x.warnIfNone(plural)
}

// switches returns the words of those of the fields that are on.
func (o *object) switches(fields ...field) (words []string) {
	for _, f := range fields {
		if o.switchedOn(f.path) {
			words = append(words, f.name)
		}
	}
	return words
}

func (x *exchange) related() []string {
	return x.query.switches(field{path: "with_assocs", name: "WithAssoc"}, field{path: "WithAssociations", name: "WithAssoc"},
		field{path: "with_coords", name: "WithCoord"}, field{path: "WithCoordinators", name: "WithCoord"})
}

func showAccounts(x *exchange) {
	x.query.refuse("NoUsersAreCoords", "UsersAreCoords")
	x.showEntries("account", "accounts", append(x.related(), x.query.arguments([]field{{path: "description", name: "Description"}}, true)...))
}

func showUsers(x *exchange) {
	x.query.refuse("default_wckey", "without_defaults")
	x.showEntries("user", "users", append(x.related(),
		x.query.arguments([]field{{path: "admin_level", name: "AdminLevel"}, {path: "default_account", name: "DefaultAccount"}}, true)...))
}

func showQOS(x *exchange) {
	x.showEntries("qos", "qos", x.query.arguments([]field{
		{path: "description", name: "Description"}, {path: "id", name: "Ids"}, {path: "name", name: "Names"}, {path: "preempt_mode", name: "PreemptMode"},
	}, true))
}

func (x *exchange) associationConditions() []string {
	return x.query.arguments([]field{
		{path: "account", name: "Accounts"}, {path: "cluster", name: "Clusters"}, {path: "default_qos", name: "DefaultQOS"}, {path: "id", name: "Ids"},
		{path: "parent_account", name: "Parent"}, {path: "partition", name: "Partitions"}, {path: "qos", name: "QOS"}, {path: "user", name: "Users"},
	}, true)
}

func showAssociations(x *exchange) {
	x.query.refuse("Include usage", "usage_start", "usage_end")
	x.showEntries("association", "associations", append(x.associationConditions(), x.query.switches(
		field{path: "Filter to only defaults", name: "OnlyDefaults"}, field{path: "Include sub acct information", name: "WithSubAccounts"},
		field{path: "Include the raw QOS or delta_qos", name: "WithRawQOSLevel"}, field{path: "Exclude parent id/name", name: "WOPInfo"},
		field{path: "Exclude limits from parents", name: "WOPLimits"})...))
	if x.path == "association" && x.Listed() > 1 {
		x.failWith(errSeveralToShow, "Ambiguous request: More than 1 association would have been dumped.")
	}
}

// manage makes a change with sacctmgr, which words its errors in its own way.
func (x *exchange) manage(words ...[]string) outcome {
	if x.failed() {
		return outcome{failed: true}
	}
	o := call(sacctmgr.Command, nil, append([]string{"--immediate", "--"}, slices.Concat(words...)...)...)
	switch said := o.output + o.messages; {
	case strings.Contains(said, "Only admins") || strings.Contains(said, "not allowed"):
		x.failWith(job.ErrAccessDenied, o.said())
	case codeIn(said) != job.ErrUnspecified:
		x.failWith(codeIn(said), o.said())
	case strings.Contains(said, "Nothing modified") && o.messages == "", strings.Contains(said, "Already existing"):
	case o.failed:
		x.failWith(job.ErrUnspecified, o.said())
	}
	return o
}

// store adds an entry, or changes the one that the conditions name.
func (x *exchange) store(isNew bool, kind string, conditions, settings []string) {
	if isNew {
		x.manage([]string{"add", kind}, conditions, withoutCleared(settings))
	} else if settings != nil {
		x.manage([]string{"modify", kind, "where"}, conditions, []string{"set"}, settings)
	}
}

func withoutCleared(settings []string) []string {
	return slices.DeleteFunc(settings, func(setting string) bool {
		return strings.HasSuffix(setting, "=-1") && strings.Count(setting, "=") == 1
	})
}

// putEntries stores each of a list's entries. Their associations have their own endpoint.
func (x *exchange) putEntries(kind, list string, fields []field, unserved ...string) {
	for _, o := range x.body.objects(list) {
		name := "Name=" + x.name(o.word("name"))
		isNew := !x.compare(o, list, sacctmgr.Command, "show", kind, name)
		if flags, listed := o.peek("flags").([]any); kind == "qos" && listed && len(flags) == 0 {
			o.fields["flags"] = "-1"
		}
		settings := o.arguments(fields, isNew)
		o.ignore("id", "associations")
		if flags, _ := spell(o.peek("flags")); slices.Equal(flags, []string{"NONE"}) {
			o.ignore("flags")
		}
		o.refuse(unserved...)
		x.store(isNew, kind, []string{name}, settings)
	}
}

func accountFields() []field {
	return []field{{path: "description", name: "Description"}, {path: "organization", name: "Organization"}}
}

func putAccounts(x *exchange) {
	x.putEntries("account", "accounts", accountFields(), "coordinators", "flags")
}

func putUsers(x *exchange) {
	x.putEntries("user", "users", []field{{"administrator_level", "AdminLevel", renaming("Not Set", "None")}, {path: "default.account", name: "DefaultAccount"}},
		"coordinators", "default", "flags", "old_name", "wckeys")
}

func limits(pairs string) (fields []field) {
	for pair := range slices.Chunk(strings.Fields(pairs), 2) {
		fields = append(fields, field{pair[0], pair[1], asLimit})
	}
	return fields
}

func putQOS(x *exchange) {
	x.putEntries("qos", "qos", append(limits(`
		priority Priority  usage_factor UsageFactor  usage_threshold UsageThreshold  preempt.list Preempt
		limits.factor LimitFactor  limits.min.priority_threshold MinPrioThresh  limits.min.tres.per.job MinTRESPerJob
		limits.max.active_jobs.accruing GrpJobsAccrue  limits.max.active_jobs.count GrpJobs  limits.max.jobs.count GrpSubmitJobs
		limits.max.jobs.active_jobs.per.account MaxJobsPerAccount  limits.max.jobs.active_jobs.per.user MaxJobsPerUser
		limits.max.jobs.per.account MaxSubmitJobsPerAccount  limits.max.jobs.per.user MaxSubmitJobsPerUser
		limits.max.accruing.per.account MaxJobsAccruePerAccount  limits.max.accruing.per.user MaxJobsAccruePerUser
		limits.max.wall_clock.per.qos GrpWall  limits.max.wall_clock.per.job MaxWall
		limits.max.tres.total GrpTRES  limits.max.tres.minutes.total GrpTRESMins  limits.max.tres.minutes.per.qos GrpTRESRunMins
		limits.max.tres.minutes.per.job MaxTRESMinsPerJob  limits.max.tres.minutes.per.account MaxTRESRunMinsPerAccount
		limits.max.tres.minutes.per.user MaxTRESRunMinsPerUser  limits.max.tres.per.account MaxTRESPerAccount
		limits.max.tres.per.job MaxTRESPerJob  limits.max.tres.per.node MaxTRESPerNode  limits.max.tres.per.user MaxTRESPerUser`),
		field{path: "description", name: "Description"}, field{"limits.grace_time", "GraceTime", asSeconds},
		field{"preempt.exempt_time", "PreemptExemptTime", asSeconds}, field{"preempt.mode", "PreemptMode", renaming("DISABLED", "Cluster")},
		field{"flags", "Flags", renaming("DENY_LIMIT", "DenyOnLimit", "NO_DECAY", "NoDecay", "NO_RESERVE", "NoReserve", "RELATIVE", "Relative",
			"PARTITION_MINIMUM_NODE", "PartitionMinNodes", "PARTITION_MAXIMUM_NODE", "PartitionMaxNodes", "PARTITION_TIME_LIMIT", "PartitionTimeLimit",
			"ENFORCE_USAGE_THRESHOLD", "EnforceUsageThreshold", "REQUIRED_RESERVATION", "RequiresReservation",
			"OVERRIDE_PARTITION_QOS", "OverPartQOS", "USAGE_FACTOR_SAFE", "UsageFactorSafe")},
	))
}

// termKeys pairs an association's fields with sacctmgr's keys.
const termKeys = `
	comment Comment  default.qos DefaultQOS  priority Priority  qos QOS  shares_raw FairShare  min.priority_threshold MinPrioThresh
	max.jobs.per.count GrpJobs  max.jobs.per.accruing GrpJobsAccrue  max.jobs.per.submitted GrpSubmitJobs  max.jobs.per.wall_clock MaxWallDurationPerJob
	max.jobs.active MaxJobs  max.jobs.accruing MaxJobsAccrue  max.jobs.total MaxSubmitJobs  max.per.account.wall_clock GrpWall
	max.tres.total GrpTRES  max.tres.group.minutes GrpTRESMins  max.tres.group.active GrpTRESRunMins  max.tres.minutes.total MaxTRESRunMins
	max.tres.minutes.per.job MaxTRESMinsPerJob  max.tres.per.job MaxTRESPerJob  max.tres.per.node MaxTRESPerNode  parent_account Parent`

func putAssociations(x *exchange) {
	for _, o := range x.body.objects("associations") {
		account, user, partition := x.name(o.word("account")), o.word("user"), o.word("partition")
		if cluster := o.word("cluster"); cluster != "" && cluster != x.state.Cluster.Name {
			x.lack("the cluster " + cluster)
		}
		isNew := true
		for _, old := range x.look("associations", sacctmgr.Command, "show", "association", "Accounts="+account) {
			if old.word("user") == user && old.word("partition") == partition {
				isNew = false
				o.dropSame(old)
				replaceLists(o.fields, old.fields)
			}
		}
		isDefault := o.switchedOn("is_default")
		settings := o.arguments(limits(termKeys), isNew)
		o.ignore("id", "lineage", "accounting")
		o.refuse("flags")
		if user == "" {
			x.store(isNew, "account", []string{"Name=" + account}, settings)
			continue
		}
		x.store(isNew, "user", userConditions(x.name(user), account, partition, isNew), settings)
		if isDefault {
			x.store(false, "user", []string{"Name=" + user}, []string{"DefaultAccount=" + account})
		}
	}
}

// userConditions name one association. Without its empty partition, they would name those with one too.
func userConditions(user, account, partition string, isNew bool) []string {
	conditions := []string{"Name=" + user, "Account=" + account}
	switch {
	case partition != "":
		return append(conditions, "Partition="+partition)
	case isNew:
		return conditions
	}
	return append(conditions, `Partition=""`)
}

// additionFields are those of association_condition, where terms go by sacctmgr's keys in lower case.
func additionFields() []field {
	fields := []field{{path: "clusters", name: "Cluster"}, {path: "partitions", name: "Partition"}, {path: "association.qoslevel", name: "QOS"}}
	for _, term := range limits(termKeys) {
		fields = append(fields, field{"association." + strings.ToLower(term.name), term.name, asLimit})
	}
	return fields
}

// add answers with what sacctmgr has printed, as Slurm does.
func (x *exchange) add(kind string, own, conditions []field) {
	var words []string
	for _, o := range x.body.objects("association_condition") {
		words = o.arguments(append(conditions, additionFields()...), true)
		o.refuse("wckeys")
	}
	for _, o := range x.body.objects(kind) {
		words = append(words, o.arguments(own, true)...)
		o.refuse("defaultqos", "defaultwckey")
	}
	x.inFull()
	x.Text("added_"+kind+"s", x.manage([]string{"add", kind}, withoutCleared(words)).output)
}

func addAccounts(x *exchange) {
	x.add("account", accountFields(), []field{{path: "accounts", name: "Names"}})
}

func addUsers(x *exchange) {
	x.add("user", []field{{"adminlevel", "AdminLevel", renaming("Not Set", "None")}, {path: "defaultaccount", name: "DefaultAccount"}},
		[]field{{path: "users", name: "Names"}, {path: "accounts", name: "Accounts"}})
}

func deleting(kind, plural string) func(*exchange) {
	return func(x *exchange) {
		name := "Name=" + x.name(x.subject)
		x.query.refuseRest()
		var removed []string
		if x.compare(x.body, plural, sacctmgr.Command, "show", kind, name) {
			x.manage([]string{"delete", kind, name})
			removed = []string{x.subject}
		}
		x.tellRemoved(plural, removed)
	}
}

func (x *exchange) tellRemoved(plural string, removed []string) {
	if x.failed() {
		removed = nil
	} else if removed == nil {
		x.status = http.StatusNotModified
	}
	x.Words("removed_"+plural, removed...)
}

func deleteAssociations(x *exchange) {
	conditions := x.associationConditions()
	x.query.refuseRest()
	if conditions == nil {
		x.failWith(errQuery, "Rejecting request. Give a condition: sloop does not delete every association")
	}
	found := x.look("associations", sacctmgr.Command, append([]string{"show", "association"}, conditions...)...)
	if x.path == "association" && len(found) > 1 {
		x.failWith(errSeveralToChange, "Ambiguous request: More than 1 association would have been deleted.")
	}
	if slices.ContainsFunc(found, func(o *object) bool { return o.peek("user") == "" }) {
		x.lack("the deletion of an account's own association: delete the account, or name a user")
	}
	var removed []string
	for _, o := range x.inOrderOfDeletion(found) {
		user, account, partition := o.word("user"), o.word("account"), o.word("partition")
		x.manage([]string{"delete", "user"}, userConditions(user, account, partition, false))
		line := fmt.Sprintf("C = %-10s A = %-10s U = %-9s", o.word("cluster"), account, user)
		if partition != "" {
			line += " P = " + partition
		}
		removed = append(removed, line)
	}
	x.tellRemoved("associations", removed)
}

// inOrderOfDeletion minds that a user's default association can go only as their last. One that
// would not be the last comes first, so that sacctmgr refuses it before anything is gone.
func (x *exchange) inOrderOfDeletion(doomed []*object) []*object {
	var refused, others, last []*object
	for _, o := range doomed {
		if o.peek("is_default") != true {
			others = append(others, o)
			continue
		}
		all := x.look("associations", sacctmgr.Command, "show", "association", fmt.Sprint("Users=", o.peek("user")))
		if slices.ContainsFunc(all, func(own *object) bool {
			return !slices.ContainsFunc(doomed, func(d *object) bool { return reflect.DeepEqual(d.peek("id"), own.peek("id")) })
		}) {
			refused = append(refused, o)
		} else {
			last = append(last, o)
		}
	}
	return slices.Concat(refused, others, last)
}
