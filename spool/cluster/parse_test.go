package cluster

import (
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"sloop/compat/job"
)

var laptop = Host{Name: "laptop", CPUs: []int{0, 1, 2, 3}, Memory: 16000}

func mustParse(t *testing.T, s Source) *Cluster {
	t.Helper()
	if s.Host.Name == "" {
		s.Host = laptop
	}
	c, err := Parse(s)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func describe(t *testing.T, text string) *Cluster {
	t.Helper()
	return mustParse(t, Source{Text: []byte(text)})
}

func labFile(t testing.TB) string {
	text, err := os.ReadFile("../../test/conformance/cluster.toml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestReferenceCluster(t *testing.T) {
	c := mustParse(t, Source{Text: []byte(labFile(t)), Owner: "ada"})
	same(t, "nodes", keysOf(c.Nodes), []string{"gpu1", "gpu2", "node1", "node2"})
	same(t, "gres", c.Node("gpu1").GRES, []GRES{{Name: "gpu", Type: "a100", Count: 4}})
	same(t, "batch", *c.DefaultPartition(), Partition{
		Name: "batch", Nodes: []string{"node1", "node2"}, Default: true, State: PartitionUp,
		DefaultTime: 60, MaxTime: 2880, PriorityTier: 1, PriorityFactor: 1,
	})
	same(t, "short", c.FindQOS("short").Limits, Limits{MaxWall: 10, MaxJobs: new(1), MaxSubmitJobs: new(3)})
	same(t, "associations", keysOf(c.Associations), []string{"ada/physics", "ada/chem", "root/root"})
	same(t, "kill_wait", c.KillWait, 3*job.Second)
	if c.Open || c.Partition("other") != nil || c.Account("other") != nil || c.FindQOS("other") != nil {
		t.Error("a declared list is open")
	}
}

func TestOpenCluster(t *testing.T) {
	host := laptop
	host.GPUs = []HostGPU{{Type: "a100", Memory: 40 << 10}, {Type: "a100", Memory: 40 << 10}}
	c := mustParse(t, Source{Host: host, Text: []byte("[host]\ncpus = 2\nmemory = '1G'"), CPUs: "8", TimeScale: "60"})
	same(t, "node", c.Nodes, []Node{{
		Name: "laptop", CPUs: 8, Sockets: 1, ThreadsPerCore: 1, Memory: 1024, Weight: 1,
		GRES: []GRES{{Name: "gpu", Type: "a100", Count: 2}, {Name: job.Shard, Count: 16}, {Name: job.GPUMemory, Count: 80 << 30}},
	}})
	same(t, "time scale", c.TimeScale, 60)
	same(t, "any partition", c.Partition("skylake").Nodes, []string{"laptop"})
	if a, ok := c.Association("ada", nil, "project7"); !ok || a.Account != "project7" || c.FindQOS("long") == nil {
		t.Errorf("a site's names are refused: %+v", a)
	}
}

func TestServiceDefaults(t *testing.T) {
	c := mustParse(t, Source{Shared: true})
	if c.DefaultMemPerCPU != 4000 || c.Partitions[0].DefaultTime != 24*60 || c.Priority.FairShareWeight == 0 || c.PerUser.Jobs == 0 {
		t.Errorf("the service lacks a default: %+v", c)
	}
	off := mustParse(t, Source{Shared: true, Text: []byte("[cluster]\ndefault_time = 'unlimited'\ndefault_mem_per_cpu = 0")})
	if off.DefaultMemPerCPU != 0 || off.Partitions[0].DefaultTime != 0 {
		t.Errorf("a default cannot be turned off: %+v", off)
	}
}

func TestAccountsFollowGroupsAndInherit(t *testing.T) {
	c := describe(t, `
accounts = [
  { name = "courses", max_wall = "1h", max_tres_per_job = "cpu=4,mem=2G", group_jobs = 9 },
  { name = "cs101", parent = "courses", groups = ["students"], max_tres_per_job = { cpu = 2 } },
  { name = "staff" },
]
users = [{ name = "grace", accounts = "staff" }]`)
	if _, ok := c.Association("ada", []string{"users"}, ""); ok {
		t.Error("a stranger has an account")
	}
	same(t, "grace", keysOf(c.AssociationsOf("grace", []string{"students"})), []string{"grace/staff", "grace/cs101"})
	a, _ := c.Association("ada", []string{"students"}, "")
	same(t, "terms", c.Inherit(a.Terms, a.Account), Terms{
		Shares: 1, QOS: []string{NormalQOS}, Limits: Limits{MaxWall: 60, MaxTRESPerJob: TRES{"cpu": 2, "mem": 2048}},
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	text := labFile(t)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, variant := range map[string]string{
		"BOM":     "\ufeff" + text,
		"CRLF":    strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":  string(wide),
		"Latin-1": "# caf\xe9\n" + text,
		"spelling": strings.NewReplacer("[cluster]", "[Cluster]", "max_time", "Max-Time", `"physics"`, `"Physics"`,
			`"01:00:00"`, "01:00:00", `"8000M"`, `"8000 MB"`, `["amd", "a100_40"]`, `"amd, a100_40"`, "cpus = 4", `cpus = "4"`).Replace(text),
	} {
		same(t, name, describe(t, variant), describe(t, text))
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	const node = "[[nodes]]\nnames = 'a'\ncpus = 2\nmemory = '1G'\n"
	for text, want := range map[string]string{
		"\n[clutser]": "f:2: clutser: unknown key",
		node + "# x = 1\n\n[[nodes]]\ncpu = 2\n" + node: "f:8: cpu: unknown key",
		strings.Replace(node, "2", "-2", 1) + node:      "f:3: cpus: ",
		node + "gres = [\n 'gpu:1',\n 'a:b:c:d',\n]\n":  "f:5: gres: ",
		node + node:          "f:5: nodes: a is already given on line 1",
		node + "sockets = 3": "f:3: cpus: 2 CPUs do not divide",
		node + "[[partitions]]\nname = 'p'\nnodes = 'b'": `f:7: nodes: there is no node "b"`,
		"[[nodes]]\ncpus = 1":                            "f:1: nodes: names is missing",
		"[nodes]\ncpus = 1":                              "f:1: nodes: write [[nodes]]",
		"[[nodes]]\nnames = 'n[1-9999999999]'":           "f:2: names: ",
		"[cluster]\nkill_wait = 30":                      "f:2: kill_wait: ",
		"[cluster]\nname = “lab”":                        "f:2: curly quotes",
		"[host]\nmemory = 4G\n":                          "text needs quotes",
		"[[accounts]]\nname = 'a'\nparent = 'a'":         "f:3: parent: ",
		"[[qos]]\nname = 'q'\ngroup_tres = 'gpu=1'":      `f:3: group_tres: "gpu" is not a resource`,
		"\n" + strings.Repeat("a.", 50000) + "a = 1":     "f:2: nested more than",
		"[modules.x]\nset = { A = [1] }":                 "f:2: A: ",
	} {
		_, err := Parse(Source{Path: "f", Text: []byte(text), Host: laptop})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Parse(Source{Host: laptop, CPUs: "many"}); err == nil || !strings.HasPrefix(err.Error(), "SLOOP_CPUS: ") {
		t.Errorf("SLOOP_CPUS=many: got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(labFile(f)))
	f.Add([]byte("[modules.'a/1']\nprepend = { PATH = ['/x'] }\n[[reservations]]\nname = 'r'\nstart = 2030-01-01\nend = '2030-01-02T10:00'"))
	f.Fuzz(func(t *testing.T, text []byte) {
		c, err := Parse(Source{Text: text, Host: laptop, Shared: len(text)%2 == 0})
		if err != nil {
			return
		}
		if culprit, err := c.check(); err != nil || c.DefaultPartition() == nil {
			t.Fatalf("unsound cluster: %v: %v", culprit, err)
		}
	})
}
