package slurmconf

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"sloop/cmd/internal/preset"
	"sloop/compat/release"
	"sloop/spool/cluster"
)

func parse(t *testing.T, text string) *cluster.Cluster {
	t.Helper()
	c, err := cluster.Parse(cluster.Source{Text: []byte(text), Owner: "ada"})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func mustImport(t *testing.T, path string) (*cluster.Cluster, string) {
	t.Helper()
	twin, err := Import([]string{path}, "")
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, twin.TOML), strings.Join(twin.Fateful, "\n")
}

func directoryOf(t *testing.T, files ...File) string {
	t.Helper()
	directory := t.TempDir()
	for _, file := range files {
		if err := os.WriteFile(filepath.Join(directory, file.Name), []byte(file.Text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

// alike compares clusters but for the order of names, and the given fields.
func alike(t *testing.T, got, want *cluster.Cluster, ignored ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(cluster.Cluster{}, append(ignored, "Runner.JobMemory")...),
		cmpopts.IgnoreFields(cluster.Account{}, "ID"), cmpopts.IgnoreFields(cluster.Association{}, "ID"),
		cmpopts.SortSlices(strings.Compare),
		cmpopts.SortSlices(func(a, b cluster.QOS) bool { return a.Name < b.Name }),
		cmpopts.SortSlices(func(a, b cluster.Account) bool { return a.Name < b.Name }),
		cmpopts.SortSlices(func(a, b cluster.Association) bool { return a.Account < b.Account }),
	); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTwinsOfTheReferenceCluster(t *testing.T) {
	reference, err := os.ReadFile("../../../test/conformance/cluster.toml")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"testdata/lab", "testdata/saved.txt"} {
		twin, _ := mustImport(t, path)
		alike(t, twin, parse(t, string(reference)), "Runner.PretendGPUs", "Policy.MaxJobCount", "Policy.Slurm")
	}
}

// A slurm.conf names no version of Slurm.
func TestPresetsSurviveExportAndImport(t *testing.T) {
	for _, name := range preset.Names() {
		text, _ := preset.Text(name)
		c := parse(t, string(text))
		files, _ := Export(c, "head")
		twin, _ := mustImport(t, directoryOf(t, files...))
		alike(t, twin, c, "Policy.Slurm", "Site.JobStats", "Runner", "Delays", "AnyAccount", "AnyQOS")
	}
}

func TestEveryKindOfTermSurvivesExportAndImport(t *testing.T) {
	c := parse(t, `
priority = { association_weight = 5, billing = "max" }
nodes = [{ names = "n1", cpus = 2, memory = 1000 }]
[cluster]
allocate = "cpu"
count_memory = false
least_loaded = true
enforce_partition_limits = "any"
requeue = false
default_mem_per_node = "all"
default_mem_per_gpu = 300
max_mem_per_cpu = 600
[[partitions]]
name = "a"
least_loaded = true
exclusive_user = true
requires_reservation = true
default_mem_per_node = 100
default_cpus_per_gpu = 2
oversubscribe = "force:2"
billing_weights = "CPU=2,Mem=0.25G"
[[qos]]
name = "all"
max_wall = "never"
group_wall = 0
group_tres_minutes = "mem=2G"
max_tres_run_minutes_per_user = "cpu=9"
max_accruing_jobs_per_user = 2
min_priority_threshold = 3
limit_factor = 1.5
usage_threshold = 0.25
preempt_exempt_time = "90s"
no_decay = true
[[accounts]]
name = "lab"
shares_from_parent = true
priority = 0
comment = "two words"
add_qos = "all"
[[users]]
name = "ada"
partition = "a"
remove_qos = "normal"`)
	files, _ := Export(c, "head")
	twin, _ := mustImport(t, directoryOf(t, files...))
	alike(t, twin, c)
}

func TestSlurmConfAsSitesWriteIt(t *testing.T) {
	c, leftOut := mustImport(t, filepath.Join(directoryOf(t,
		File{"slurm.conf", "\ufeffclustername=Big\r\nInclude /etc/slurm/nodes.conf\r\ninclude gone.conf\r\n" +
			"MaxMemPerCPU=4000 # each\r\nMaxArraySize=1,001\r\nNodeSet=cards Feature=gpu\r\nPartitionName=DEFAULT MaxTime=2-0 State=UP\r\n" +
			"PartitionName=all Nodes=ALL \\\r\n  Default=yes OverSubscribe=FORCE:4 CpuBind=core\r\nPartitionName=gpu Nodes=cards QOS=Cap\r\nPartitionName=none Nodes=\"\"\r\n"},
		File{"nodes.conf", "NodeName=DEFAULT Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 RealMemory=1000\n" +
			"NodeName=c[1-2]\rNodeName = g1 CPUs =16 Feature= gpu Gres=gpu:2 State=DRAIN Reason=\"new fans\"\n"},
		File{"gres.conf", "NodeName=g1 Name=gpu Type=t4 File=/dev/nvidia[0-1]\n"},
	), "slurm.conf"))
	alike(t, c, parse(t, `
cluster = { name = "big", max_job_count = 10000, default_mem_per_node = "all", max_mem_per_cpu = 4000, enforce_partition_limits = "no" }
nodes = [
  { names = "c[1-2]", cpus = 32, sockets = 2, threads_per_core = 2, memory = 1000 },
  { names = "g1", cpus = 16, sockets = 2, memory = 1000, features = "gpu", gres = "gpu:2", drain = true, reason = "new fans" },
]
partitions = [
  { name = "all", max_time = "2d", oversubscribe = "force:4" },
  { name = "gpu", nodes = "g1", max_time = "2d", qos = "cap" },
  { name = "none", nodes = "", max_time = "2d" },
]`))
	for _, want := range []string{"gone.conf", "MaxArraySize=1,001", "partition all: CpuBind=core"} {
		if !strings.Contains(leftOut, want) {
			t.Errorf("%q is not among what was left out:\n%s", want, leftOut)
		}
	}
}

func TestIndentationMeansNothingInSlurmConf(t *testing.T) {
	const conf = "NodeName=n1 CPUs=4 RealMemory=4000\nDefMemPerCPU=100\nPartitionName=a Nodes=n1 Default=YES\nMaxMemPerCPU=900\nJobRequeue=0\n"
	plain, _ := mustImport(t, directoryOf(t, File{"slurm.conf", conf}))
	indented, _ := mustImport(t, directoryOf(t, File{"slurm.conf", strings.ReplaceAll(conf, "\n", "\n    ")}))
	alike(t, indented, plain)
}

func TestOmissionsAreSortedByWhatTheyDoToJobs(t *testing.T) {
	twin, err := Import([]string{directoryOf(t, File{"slurm.conf", `
SlurmctldHost={{ head }}
SlurmdTimeout=300
InteractiveStepOptions="--pty $SHELL"
JobSubmitPlugins=lua
MaxStepCount=40000
TopologyPlugin=topology/flat
PropagateResourceLimits=NONE
PreemptMode=GANG
JobAcctGatherParams=OverMemoryKill
SchedulerParameters=max_array_tasks=10
DownNodes=n1
SelectTypeParameters=CR_Core,CR_ONE_TASK_PER_CORE
AccountingStorageEnforce=limits
NodeName=n1 NodeAddr=10.0.0.1 RealMemory=4000 MemSpecLimit=500
PartitionName=a Nodes=n1 AllowGroups=staff`})}, "")
	if err != nil {
		t.Fatal(err)
	}
	var fateful []string
	for _, line := range twin.Fateful {
		what, _, _ := strings.Cut(line, " (")
		fateful = append(fateful, what)
	}
	if diff := cmp.Diff([][]string{{
		"QOS: none were given", "accounts: none were given", "nodes: MemSpecLimit=500", "partition a: AllowGroups=staff",
		"settings: DownNodes=n1", "settings: JobAcctGatherParams=OverMemoryKill", "settings: JobSubmitPlugins=lua", "settings: PreemptMode=GANG",
		"settings: PropagateResourceLimits=NONE", "settings: SchedulerParameters=max_array_tasks=10", "settings: SelectTypeParameters=CR_ONE_TASK_PER_CORE",
	}, {
		"nodes: NodeAddr", "settings: InteractiveStepOptions, MaxStepCount, SlurmctldHost, SlurmdTimeout, TopologyPlugin",
	}}, [][]string{fateful, twin.Harmless}); diff != "" {
		t.Error(diff)
	}
}

func TestAccountingIsEnforcedAsFarAsTheSiteSays(t *testing.T) {
	for setting, want := range map[string]enforcement{
		"KillWait=1":                            {},
		"AccountingStorageEnforce=associations": {accounts: true},
		"AccountingStorageEnforce=qos":          {accounts: true, qos: true},
		"AccountingStorageEnforce=safe":         {accounts: true, limits: true},
		"AccountingStorageEnforce=all":          {true, true, true},
		"":                                      {true, true, true},
	} {
		c, _ := mustImport(t, directoryOf(t, File{"input", setting + "\nNodeName=n1\nadd qos short MaxWall=5\nadd account lab"}))
		if got := (enforcement{!c.AnyAccount, !c.AnyQOS, !c.IgnoresLimits}); got != want {
			t.Errorf("%q: got %+v, want %+v", setting, got, want)
		}
	}
}

func TestTheVersionIsFilledIn(t *testing.T) {
	for text, want := range map[string]release.Version{
		"NodeName=n1": 0,
		"NodeName=n1\n   NodeAddr=n1 Version=23.02.7":                        release.V2302 + 7,
		"NodeName=n1\n   Version=23.02.7\nSLURM_VERSION           = 23.11.4": release.V2311 + 4,
		"NodeName=n1\nSLURM_VERSION = 20.11.9":                               release.V2205,
	} {
		if c, _ := mustImport(t, directoryOf(t, File{"input", text})); c.Slurm != want {
			t.Errorf("%q: got %d, want %d", text, c.Slurm, want)
		}
	}
}

func TestDynamicNodes(t *testing.T) {
	for text, want := range map[string]string{
		"MaxNodeCount=10\nPartitionName=a Nodes=ALL":                                                             "a:dynamic1,dynamic2,dynamic3,dynamic4",
		"MaxNodeCount=3\nNodeName=n1\nNodeSet=s Feature=big\nPartitionName=a Nodes=s\nPartitionName=b Nodes=ALL": "a:big1,big2 b:big1,big2,n1",
		"MaxNodeCount=9\nPartitionName=a Nodes=ALL\nsudo scontrol create NodeName=d[1-2] CPUs=4 State=CLOUD":     "a:d1,d2",
		"NodeName=n1\nNodeName=f[1-2] State=FUTURE\nPartitionName=a Nodes=n1,f1\nPartitionName=b Nodes=f2":       "a:n1 b:f2",
		"NodeName=n1\nNodeSet=s Feature=big\nPartitionName=a Nodes=s":                                            "a:",
	} {
		c, _ := mustImport(t, directoryOf(t, File{"input", text}))
		var got []string
		for _, p := range c.Partitions {
			got = append(got, p.Name+":"+strings.Join(slices.DeleteFunc(p.Nodes, func(name string) bool { return c.Node(name).Down }), ","))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: the nodes that are up are %v, want %s", text, got, want)
		}
	}
}

func TestUnusableInputIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"NodeName= CPUs=4":                             "input:1: NodeName needs one name",
		"NodeName=n1\nNodeName={{ name }} CPUs=2":      "input:2: this is a template",
		"NodeName=n1 CPUs=${CPUS}":                     "input:1: this is a template",
		"ClusterName=<%= @name %>\nNodeName=n1":        "input:1: this is a template",
		"NodeName=n1 RealMemory=@MEMORY@":              "input:1: this is a template",
		"{% if gpus %}\nNodeName=n1\n{% endif %}":      "input:1: this is a template",
		"NodeName=n1\nPartitionName=a Nodes=<<NODES>>": "input:2: this is a template",
		"hello\n":                    "found no nodes",
		"\nNodeName=n[1-9999999999]": "input:2: ",
		"NodeName=a\n   Name    Priority \n------- ---------- \nverylo+          1 \n": "input:4: sacctmgr has cut",
	} {
		_, err := Import([]string{directoryOf(t, File{"input", text})}, "")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzImport(f *testing.F) {
	for _, path := range []string{"testdata/lab/slurm.conf", "testdata/saved.txt"} {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Add("NodeName=a\nadd account x parent=y\nadd user u account=x qos+=q\nAccount|User\nx|v\n")
	f.Fuzz(func(t *testing.T, text string) {
		s := scanner{read: map[string]bool{}}
		// At the greatest depth, an include is an error and reads nothing.
		if s.text("input", text, maxIncludeDepth) != nil {
			return
		}
		if twin, err := translate(&s, ""); err == nil && parse(t, twin.TOML).Open {
			t.Errorf("the twin has no nodes:\n%s", twin.TOML)
		}
	})
}
