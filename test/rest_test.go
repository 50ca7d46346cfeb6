package test

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"sloop/test/harness"
)

// restServer is a slurmrestd that lasts as long as its test.
type restServer struct {
	t       *testing.T
	address string
}

func startREST(t *testing.T, box *harness.Box, args ...string) restServer {
	server := box.Command("slurmrestd", append([]string{"127.0.0.1:0"}, args...)...)
	log, _ := server.StderrPipe()
	must(t, server.Start())
	t.Cleanup(func() { must(t, errors.Join(server.Process.Signal(syscall.SIGTERM), server.Wait())) })
	line, err := bufio.NewReader(log).ReadString('\n')
	address, listening := strings.CutPrefix(strings.TrimSpace(line), "slurmrestd: listening at ")
	if !listening {
		t.Fatal(line, err)
	}
	return restServer{t, address}
}

func tokenOf(box *harness.Box, words string) string {
	return strings.TrimPrefix(strings.TrimSpace(box.Run("scontrol token "+words)), "SLURM_JWT=")
}

// ask takes a request such as "GET /openapi/v3", and the name that it claims, if any.
func (s restServer) ask(token, claimed, line, body string) (status int, answer string) {
	s.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, "http://"+s.address+path, strings.NewReader(body))
	must(s.t, err)
	request.Close = true
	request.Header.Set("X-SLURM-USER-TOKEN", token)
	request.Header.Set("X-SLURM-USER-NAME", claimed)
	response, err := http.DefaultClient.Do(request)
	must(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(s.t, err)
	return response.StatusCode, string(text)
}

// endpoints lists those of the newest version, as in "GET /slurm/job/{job_id}".
func (s restServer) endpoints(token string) (lines []string) {
	var specification struct{ Paths map[string]map[string]any }
	_, text := s.ask(token, "", "GET /openapi/v3", "")
	must(s.t, json.Unmarshal([]byte(text), &specification))
	for path, methods := range specification.Paths {
		for method := range methods {
			if part, rest, newest := strings.Cut(path, "/v0.0.45"); newest && method != "parameters" {
				lines = append(lines, strings.ToUpper(method)+" "+part+rest)
			}
		}
	}
	return lines
}

const restCluster = `
[[nodes]]
names = "n[1-2]"
cpus = 4
memory = "4G"
[[partitions]]
name = "main"
nodes = "n[1-2]"
default = true
[[accounts]]
name = "lab"
[[users]]
name = "nobody"
accounts = ["lab"]
[[users]]
name = "daemon"
accounts = ["lab"]
`

const restJob = `"script": "#!/bin/sh\n", "environment": ["A=b"], "current_working_directory": "/tmp", "hold": true`

// restChanges has, for each endpoint that changes anything, a request that root may make and the second user may not.
// Jobs 1 to 3 are the first user's and run, and 4 to 6 are held.
var restChanges = []struct{ endpoint, subject, body string }{
	{"GET /slurm/reconfigure", "", ""},
	{"POST /slurm/job/submit", "", `{"job": {"user_id": "nobody", ` + restJob + `}}`},
	{"POST /slurm/job/{job_id}", "4", `{"comment": "mine"}`},
	{"GET /slurm/job/{job_id}/requeue", "1", ""},
	{"POST /slurm/jobs/requeue", "", `{"jobs": ["2"], "flags": ["Hold"]}`},
	{"DELETE /slurm/job/{job_id}", "5", ""},
	{"DELETE /slurm/jobs", "", `{"user_name": "nobody", "job_name": "last"}`},
	{"POST /slurm/nodes", "", `{"name": ["n2"], "comment": "one"}`},
	{"POST /slurm/node/{node_name}", "n2", `{"state": ["DRAIN"]}`},
	{"POST /slurm/partitions", "", `{"partitions": [{"name": "new", "nodes": {"configured": "n2"}}]}`},
	{"DELETE /slurm/partition/{partition_name}", "new", ""},
	{"POST /slurm/reservation", "", `{"name": "r", "users": ["daemon"], "node_list": ["n2"], "start_time": 4000000000, "duration": 5}`},
	{"POST /slurm/reservations", "", `{"reservations": [{"name": "r", "duration": 6}]}`},
	{"DELETE /slurm/reservation/{reservation_name}", "r", ""},
	{"POST /slurmdb/accounts", "", `{"accounts": [{"name": "one"}]}`},
	{"POST /slurmdb/accounts_association", "", `{"association_condition": {"accounts": ["two"]}}`},
	{"POST /slurmdb/users_association", "", `{"association_condition": {"accounts": ["one", "two"], "users": ["nobody"]}}`},
	{"POST /slurmdb/users", "", `{"users": [{"name": "bin", "default": {"account": "lab"}}]}`},
	{"POST /slurmdb/associations", "", `{"associations": [{"account": "lab", "user": "daemon", "shares_raw": 9}]}`},
	{"DELETE /slurmdb/association", "?user=nobody&account=one", ""},
	{"DELETE /slurmdb/associations", "?user=nobody&account=two", ""},
	{"DELETE /slurmdb/user/{name}", "bin", ""},
	{"DELETE /slurmdb/account/{account_name}", "one", ""},
	{"POST /slurmdb/qos", "", `{"qos": [{"name": "q"}]}`},
	{"DELETE /slurmdb/qos/{qos}", "q", ""},
}

// restLine puts the version and a subject in an endpoint, or a query after it.
func restLine(endpoint, subject string) string {
	method, path, _ := strings.Cut(endpoint, " /")
	line := method + " /" + strings.Replace(path, "/", "/v0.0.45/", 1)
	before, rest, _ := strings.Cut(line, "{")
	_, after, _ := strings.Cut(rest, "}")
	return before + subject + after
}

func TestRESTTokenActsOnlyAsItsUser(t *testing.T) {
	t.Parallel()
	s := harness.NewService(t, restCluster)
	server := startREST(t, s.Root)
	s.First.Run(`for i in 1 2 3; do sbatch -w n1 --mem=100 --wrap 'sleep 1000'; done
		for name in a b last; do printf '#!/bin/sh\n# a secret\n' | sbatch -H -J $name; done`)
	s.First.Await("squeue -h -t R | wc -l", "3")
	expectRefusal(s.Second, "scontrol token username=nobody", "Invalid user id")
	expectRefusal(s.Second, "cat $SLOOP_SPOOL/jwt.key", "Permission denied")
	expectRefusal(s.Second, "slurmrestd 127.0.0.1:0", "only root")
	second, root := tokenOf(s.Second, ""), tokenOf(s.Root, "")
	state := func() string {
		return s.Root.Run(`squeue -h -t all -S i -O jobid,username,comment,restartcnt; squeue -h -t CA -o %i; sinfo -h -N -O nodelist,partition,comment,reason
			scontrol show reservation; for kind in association user account qos; do sacctmgr -nP show $kind; done`)
	}
	isDenied := func(answer string) bool {
		return strings.Contains(answer, "Invalid user id") || strings.Contains(answer, "permission denied")
	}
	changes := map[string]bool{}
	for _, change := range restChanges {
		changes[change.endpoint] = true
		line, before := restLine(change.endpoint, change.subject), state()
		for token, claimed := range map[string]string{second: "", root: "daemon"} {
			if _, answer := server.ask(token, claimed, line, change.body); !isDenied(answer) || state() != before {
				t.Errorf("%s was not denied to the second user: %s", line, answer)
			}
		}
		status, answer := server.ask(root, "", line, change.body)
		if status != http.StatusOK || isDenied(answer) || !strings.HasSuffix(line, "reconfigure") && !harness.Eventually(func() bool { return state() != before }) {
			t.Errorf("%s did nothing for root: %d %s", line, status, answer)
		}
	}
	for _, endpoint := range server.endpoints(second) {
		line := restLine(endpoint, "")
		if strings.Contains(endpoint, "{") {
			line = restLine(endpoint, "3")
		}
		for token, claimed := range map[string]string{"": "root", second: "root", second + "x": "", tokenOf(s.Root, "username=0"): ""} {
			if status, answer := server.ask(token, claimed, line, ""); status != 401 && status != 511 && status != 502 {
				t.Errorf("%s believed a false name: %d %s", line, status, answer)
			}
		}
		if changes[endpoint] {
			continue
		}
		var document struct {
			Meta struct{ Client struct{ User string } }
		}
		_, answer := server.ask(second, "", line, "")
		if err := json.Unmarshal([]byte(answer), &document); err != nil || document.Meta.Client.User != "daemon" || !strings.HasPrefix(line, "GET") {
			t.Errorf("%s is not among the changes, nor read as the token's user: %s", line, answer)
		}
	}
	for token, may := range map[string]bool{second: false, tokenOf(s.First, ""): true} {
		if _, answer := server.ask(token, "", "GET /slurmdb/v0.0.45/job/4?show_batch_script=true", ""); strings.Contains(answer, "a secret") != may {
			t.Errorf("the script is for its owner alone: %s", answer)
		}
	}
	server.ask(second, "", "POST /slurm/v0.0.45/job/submit", `{"job": {"name": "own", `+restJob+`}}`)
	s.Root.Expect("squeue -h -n own -o '%u %g'", "daemon daemon")
}

func TestRESTKnowsAUserByTheSocket(t *testing.T) {
	t.Parallel()
	const ask = `curl -s --unix-socket %s http://sloop/slurm/v0.0.45/ping | grep -o '"user": .*,\|Authentication.*'`
	s := harness.NewService(t, restCluster)
	startREST(t, s.Root, "unix:any")
	startREST(t, s.Root, "unix:strict", "-a", "rest_auth/jwt")
	s.Second.Await(strings.Replace(ask, "%s", "any", 1), `"user": "daemon",`)
	s.Second.Await(strings.Replace(ask, "%s", "strict", 1), "Authentication failure")

	personal := harness.New(t)
	startREST(t, personal, "unix:own")
	personal.Await(strings.Replace(ask, "%s", "own", 1), `"user": "nobody",`)
	personal.As(s.Second.User).Expect(strings.Replace(ask, "%s", "own", 1), "Authentication failure")
}

func TestRESTBoundsItsClients(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	server, token := startREST(t, box, "--max-connections=1"), tokenOf(box, "username=slurm")
	const ping = "GET /slurm/v0.0.45/ping"
	if status, _ := server.ask(token, "", "POST /slurm/v0.0.45/job/submit", strings.Repeat(" ", 16<<20+1)); status != http.StatusRequestEntityTooLarge {
		t.Errorf("a long body got %d", status)
	}
	if status, _ := server.ask(strings.Repeat("x", 80<<10), "", ping, ""); status != http.StatusRequestHeaderFieldsTooLarge {
		t.Errorf("a long header got %d", status)
	}
	idle, err := net.Dial("tcp", server.address)
	must(t, err)
	if _, err := (&http.Client{Timeout: 200 * time.Millisecond}).Get("http://" + server.address); err == nil { //nolint:bodyclose // there is none
		t.Error("a second connection was served")
	}
	must(t, idle.Close())
	if status, answer := server.ask(token, "slurm", ping, ""); status != http.StatusOK {
		t.Errorf("once there was room, got %d %s", status, answer)
	}
	box.Run("rm $SLOOP_SPOOL/jwt.key")
	if status, _ := server.ask(token, "", ping, ""); status != http.StatusNetworkAuthenticationRequired {
		t.Errorf("a token that outlived its key got %d", status)
	}
}
