package restapi

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
)

// part is what one of Slurm's plugins serves.
type part struct{ prefix, plugin string }

var (
	controller = &part{"slurm", "slurmctld"}
	database   = &part{"slurmdb", "slurmdbd"}
	utilities  = &part{"util", "util"}
)

type endpoint struct {
	part   *part
	method string
	// path follows the version. One of its segments may be a name in braces.
	path string
	// since is the first version that has it, or 0.
	since int
	// summary is empty for what Slurm serves and sloop does not.
	summary string
	serve   func(*exchange)
}

const (
	get, post, remove = http.MethodGet, http.MethodPost, http.MethodDelete
	oldest, newest    = 42, 45
)

// endpoints has a fixed path ahead of one with a name that would match it too.
func endpoints() []endpoint {
	return slices.Concat([]endpoint{
		{controller, get, "ping", 0, "Check that the queue answers", ping},
		{controller, get, "diag", 0, "Count today's jobs", showStatistics},
		{controller, get, "conf", 45, "List the cluster's settings", showConfiguration},
		{controller, get, "reconfigure", 0, "Read cluster.toml again", reconfigure},
		{controller, get, "licenses", 0, "Count licences", showLicenses},
		{controller, get, "shares", 0, "List fair shares", showShares},

		{controller, get, "jobs", 0, "Describe the jobs in the queue", showJobs},
		{controller, get, "jobs/state", 0, "List the states of jobs", showJobStates},
		{controller, remove, "jobs", 0, "Cancel or signal the jobs that match", signalJobs},
		{controller, post, "jobs/requeue", 45, "Requeue jobs", requeueJobs},
		{controller, post, "job/submit", 0, "Submit a batch job", submitJob},
		lacking(controller, post, "job/allocate", "allocations without a script: use salloc"),
		{controller, get, "job/{job_id}", 0, "Describe a job", showJob},
		{controller, post, "job/{job_id}", 0, "Change a job", updateJob},
		{controller, remove, "job/{job_id}", 0, "Cancel or signal a job", signalJob},
		{controller, get, "job/{job_id}/requeue", 45, "Requeue a job", requeueJob},
		{controller, get, "resources/{job_id}", 44, "List what a running job holds of each node", showLayout},

		{controller, get, "nodes", 0, "Describe the nodes", showNodes},
		{controller, post, "nodes", 0, "Change nodes", updateNodes},
		{controller, get, "node/{node_name}", 0, "Describe a node", showNodes},
		{controller, post, "node/{node_name}", 0, "Change a node", updateNodes},
		lacking(controller, remove, "node/{node_name}", fixedNodes),
		lacking(controller, post, "new/node", fixedNodes),

		{controller, get, "partitions", 0, "Describe the partitions", showPartitions},
		{controller, post, "partitions", 45, "Create or change partitions", putPartitions},
		{controller, get, "partition/{partition_name}", 0, "Describe a partition", showPartitions},
		{controller, remove, "partition/{partition_name}", 45, "Delete a partition", deletePartition},

		{controller, get, "reservations", 0, "Describe the reservations", showReservations},
		{controller, post, "reservations", 43, "Create or change reservations", putReservations},
		{controller, post, "reservation", 43, "Create or change a reservation", putReservation},
		{controller, get, "reservation/{reservation_name}", 0, "Describe a reservation", showReservations},
		{controller, remove, "reservation/{reservation_name}", 0, "Delete a reservation", deleteReservation},

		{database, get, "ping", 0, "Check that accounting answers", pingDatabase},
		{database, get, "clusters", 0, "Describe the cluster", showClusters},
		{database, get, "cluster/{cluster_name}", 0, "Describe the cluster", showClusters},
		{database, get, "tres", 0, "List the resources that are counted", showTRES},
		{database, get, "jobs", 0, "Search the history of jobs", showHistory},
		{database, get, "job/{job_id}", 0, "Give a job's history", showHistory},

		{database, get, "accounts", 0, "List accounts", showAccounts},
		{database, post, "accounts", 0, "Create or change accounts", putAccounts},
		{database, post, "accounts_association", 0, "Create accounts with their terms", addAccounts},
		{database, get, "account/{account_name}", 0, "Describe an account", showAccounts},
		{database, remove, "account/{account_name}", 0, "Delete an account", deleting("account", "accounts")},

		{database, get, "users", 0, "List users", showUsers},
		{database, post, "users", 0, "Create or change users", putUsers},
		{database, post, "users_association", 0, "Let users charge accounts", addUsers},
		{database, get, "user/{name}", 0, "Describe a user", showUsers},
		{database, remove, "user/{name}", 0, "Delete a user", deleting("user", "users")},

		{database, get, "associations", 0, "List associations", showAssociations},
		{database, post, "associations", 0, "Create or change associations", putAssociations},
		{database, remove, "associations", 0, "Delete the users' associations that match", deleteAssociations},
		{database, get, "association", 0, "Describe the one association that matches", showAssociations},
		{database, remove, "association", 0, "Delete the one association that matches", deleteAssociations},

		{database, get, "qos", 0, "List QOS", showQOS},
		{database, post, "qos", 0, "Create or change QOS", putQOS},
		{database, get, "qos/{qos}", 0, "Describe a QOS", showQOS},
		{database, remove, "qos/{qos}", 0, "Delete a QOS", deleting("qos", "qos")},
	},
		allLacking(database, "changes to history", "jobs", "job/{job_id}"),
		allLacking(database, "changes to clusters and resources: edit cluster.toml", "clusters", "cluster/{cluster_name}", "tres"),
		allLacking(database, "the database itself, as there is none", "config", "conf", "diag"),
		allLacking(database, "workload keys or cloud instances", "wckeys", "wckey/{id}", "instances", "instance"),
		allLacking(utilities, "host lists: use scontrol show hostnames", "hostnames", "hostlist"),
	)
}

const fixedNodes = "the creation and deletion of nodes: edit [[nodes]] in cluster.toml"

// lacking is for any method if that is empty.
func lacking(p *part, method, path, what string) endpoint {
	return endpoint{part: p, method: method, path: path, serve: func(x *exchange) { x.lack(what) }}
}

func allLacking(p *part, what string, paths ...string) (all []endpoint) {
	for _, path := range paths {
		all = append(all, lacking(p, "", path, what))
	}
	return all
}

func versionName(version int) string { return "v0.0." + strconv.Itoa(version) }

// served calls visit with each endpoint's whole path in each version, until that returns true.
func (r *Request) served(visit func(e *endpoint, version int, path string) bool) bool {
	all := endpoints()
	for version := oldest; version <= newest; version++ {
		for i := range all {
			e, name := &all[i], versionName(version)
			if version >= e.since && slices.Contains(r.Versions, name) && slices.Contains(r.Parts, e.part.plugin) &&
				visit(e, version, "/"+e.part.prefix+"/"+name+"/"+e.path) {
				return true
			}
		}
	}
	return false
}

func (x *exchange) route(r *Request) (found bool) {
	asked := segments(r.Path)
	return r.served(func(e *endpoint, version int, path string) bool {
		x.endpoint, x.version, x.subject = e, version, ""
		return (e.method == r.Method || e.method == "") && slices.EqualFunc(segments(path), asked, func(want, have string) bool {
			if want[0] != '{' {
				return want == have
			}
			x.subject, _ = url.PathUnescape(have) // the server has parsed it
			return x.subject != ""
		})
	})
}

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func isSpecification(path string) bool {
	return slices.Contains([]string{"/openapi/v3", "/openapi", "/openapi.json"}, strings.TrimSuffix(path, "/"))
}

// specification lists the paths in OpenAPI's form. It has no schemas.
func (r *Request) specification() *Answer {
	type node = map[string]any
	paths := map[string]node{}
	r.served(func(e *endpoint, _ int, path string) bool {
		if e.summary == "" {
			return false
		}
		if paths[path] == nil {
			paths[path] = node{}
		}
		if _, rest, named := strings.Cut(path, "{"); named {
			name, _, _ := strings.Cut(rest, "}")
			paths[path]["parameters"] = []node{{"name": name, "in": "path", "required": true, "schema": node{"type": "string"}}}
		}
		paths[path][strings.ToLower(e.method)] = node{"summary": e.summary, "responses": node{"default": node{"description": "a document, with meta, errors and warnings"}}}
		return false
	})
	text, _ := json.MarshalIndent(node{ // it holds only maps, lists and texts
		"openapi": "3.0.3", "info": node{"title": "Slurm's REST API, as sloop serves it", "version": "Slurm-" + cli.SlurmVersion().String()}, "paths": paths,
	}, "", "  ")
	return newAnswer(http.StatusOK, typeJSON, text)
}
