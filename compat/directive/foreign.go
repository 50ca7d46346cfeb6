package directive

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/getopt"
	"sloop/compat/hostlist"
)

// Translation is what the lines of another scheduler come to.
type Translation struct {
	// Args are options of sbatch, each as --NAME=VALUE.
	Args []string
	// Umask is the value of PBS's -W umask=, or empty.
	Umask string

	// exported is the value of --export so far, to which each -v adds.
	exported string
}

func (t *Translation) set(long, value string) { t.Args = append(t.Args, "--"+long+"="+value) }

// add is set for a row of a table.
func (t *Translation) add(long, value string) error {
	t.set(long, value)
	return nil
}

// Translate turns the lines that ReadForeign found into sbatch's options, given the value of --export so far.
// Like Slurm, it drops without a word what has no counterpart. Its error is a
// *getopt.SyntaxError, or else a message of Slurm's.
func Translate(lines []Line, exported string) (Translation, error) {
	var words []string
	table := pbsOptions
	for _, line := range lines {
		if line.Marker == BSUB {
			table = lsfOptions
		}
		for _, word := range line.Words {
			if line.Marker == BSUB && word == "-cwd" {
				word = "-c"
			}
			words = append(words, word)
		}
	}
	t := Translation{exported: exported}
	strays, err := getopt.Parse(table(), getopt.StopAtOperand, words, &t)
	if err == nil && len(strays) > 0 {
		err = fmt.Errorf("Invalid argument: %s", strays[0])
	}
	return t, err
}

type foreignOption = getopt.Option[Translation]

// renamed is an option that sbatch has under another name.
func renamed(short byte, long, ours string) foreignOption {
	return translated(short, long, func(t *Translation, value string) error { return t.add(ours, value) })
}

func translated(short byte, long string, set func(*Translation, string) error) foreignOption {
	return foreignOption{Short: short, Long: long, Arg: "VALUE", Set: set}
}

func pbsOptions() []foreignOption {
	return []foreignOption{
		renamed('a', "start_time", "begin"), renamed('A', "account", "account"), renamed('d', "working_dir", "chdir"),
		renamed('e', "error", "error"), renamed('J', "job_array", "array"), renamed('M', "mail_user_list", "mail-user"),
		renamed('N', "job_name", "job-name"), renamed('o', "out", "output"), renamed('p', "priority", "nice"),
		renamed('q', "destination", "partition"), renamed('t', "array", "array"), renamed('w', "", "chdir"),
		translated('v', "variable_list", (*Translation).addVariables),
		translated('l', "resource_list", (*Translation).addResources),
		translated('m', "mail_options", (*Translation).addMailEvents),
		translated('W', "attributes", (*Translation).addAttribute),
		translated('c', "checkpoint", nil), translated('C', "", nil), translated('j', "join", nil), translated('k', "keep", nil),
		translated('r', "rerunable", nil), translated('S', "script_path", nil), translated('u', "running_user", nil),
		{Short: 'h', Long: "hold"}, {Short: 'I', Long: "interactive"}, {Short: 'V', Long: "all_env"}, {Short: 'z', Long: "no_std"},
	}
}

func lsfOptions() []foreignOption {
	return []foreignOption{
		renamed('e', "error_file", "error"), renamed('J', "job_name", "job-name"), renamed('o', "output_file", "output"),
		renamed('q', "queue_name", "partition"), renamed('W', "time", "time"), renamed('c', "cwd", "chdir"),
		translated('m', "hostname", func(t *Translation, hosts string) error {
			return t.add("nodelist", strings.ReplaceAll(hosts, " ", ","))
		}),
		translated('M', "memory_limit", func(t *Translation, size string) error {
			if _, err := strconv.Atoi(size); err == nil {
				size += "K"
			}
			return t.add("mem-per-cpu", size)
		}),
		translated('n', "tasks", func(t *Translation, counts string) error {
			return t.add("ntasks", counts[strings.LastIndexByte(counts, ',')+1:])
		}),
		{Short: 'x', Long: "exclusive", Set: func(t *Translation, _ string) error { return t.add("exclusive", "") }},
	}
}

func (t *Translation) addVariables(list string) error {
	t.exported = strings.TrimPrefix(t.exported+","+list, ",")
	return t.add("export", t.exported)
}

func (t *Translation) addMailEvents(letters string) error {
	var events []string
	for _, letter := range strings.ToLower(letters) {
		if i := strings.IndexRune("abe", letter); i >= 0 {
			events = append(events, [...]string{"FAIL", "BEGIN", "END"}[i])
		} else if letter == 'n' {
			return t.add("mail-type", "NONE")
		}
	}
	return t.add("mail-type", strings.Join(events, ","))
}

func (t *Translation) addAttribute(text string) error {
	switch name, value, _ := strings.Cut(text, "="); strings.ToLower(name) {
	case "umask":
		t.Umask = value
	case "depend":
		return t.add("dependency", value)
	}
	return nil
}

// resource is a name in the list of -l.
type resource struct {
	name string
	// long is sbatch's option for it, if any.
	long string
	// end closes the value. Only the parts of a select= may be followed by a colon.
	end string
}

var resources = [...]resource{
	{"select", "nodes", ":"}, {"ncpus", "mincpus", ":"}, {"mpiprocs", "ntasks-per-node", ":"},
	{"walltime", "time", ","}, {"cput", "time", ","}, {"pcput", "time", ","}, {"file", "tmp", ","}, {"mem", "mem", ","},
	{"nice", "nice", ","}, {"proc", "constraint", ","}, {"mppnodes", "nodelist", ","},
	{"nodes", "", ","}, {"accelerator", "", ","}, {"naccelerators", "", ","},
	{"arch", "", ","}, {"host", "", ","}, {"mppmem", "", ","}, {"opsys", "", ","}, {"other", "", ","},
	{"pmem", "", ","}, {"pvmem", "", ","}, {"software", "", ","}, {"vmem", "", ","},
}

// addResources reads the value of -l. Like Slurm, it takes a name that it knows wherever that begins.
func (t *Translation) addResources(list string) error {
	values := map[string]string{}
	for list != "" {
		i := slices.IndexFunc(resources[:], func(r resource) bool { return strings.HasPrefix(list, r.name+"=") })
		if i < 0 {
			list = list[1:]
			continue
		}
		r := resources[i]
		values[r.name], list, _ = strings.Cut(list[len(r.name+"="):], r.end)
		t.addResource(r, values[r.name])
	}
	cpus, _ := strconv.Atoi(values["ncpus"])
	if ranks, _ := strconv.Atoi(values["mpiprocs"]); values["select"] != "" && ranks > 0 && cpus > ranks && cpus%ranks == 0 {
		t.set("cpus-per-task", strconv.Itoa(cpus/ranks))
	}
	return nil
}

func (t *Translation) addResource(r resource, value string) {
	switch {
	case r.name == "mem" || r.name == "file":
		t.set(r.long, strings.TrimRight(value, "bB"))
	case r.long != "":
		t.set(r.long, value)
	case r.name == "nodes":
		t.addNodes(value)
	case r.name == "naccelerators":
		t.set("gres", "gpu:"+value)
	case r.name == "accelerator" && strings.EqualFold(value, "true"):
		t.set("gres", "gpu:1")
	}
}

// addNodes reads a sum of COUNT or NAME, each with any of :ppn=N and :gpus=N.
func (t *Translation) addNodes(text string) {
	var names []string
	nodes, perNode := 0, 0
	for _, part := range strings.FieldsFunc(text, func(r rune) bool { return r == '+' || r == ':' }) {
		name, value, _ := strings.Cut(part, "=")
		n, err := strconv.Atoi(part)
		switch {
		case err == nil:
			nodes += n
		case name == "ppn":
			n, _ = strconv.Atoi(value)
			perNode += n
		case name == "gpus":
			t.set("gpus-per-node", value)
		default:
			names = append(names, part)
		}
	}
	if nodes > 0 {
		t.set("nodes", strconv.Itoa(nodes))
	}
	if perNode > 0 {
		t.set("ntasks", strconv.Itoa(max(nodes, 1)*perNode))
	}
	if names != nil {
		t.set("nodelist", hostlist.Compress(names))
	}
}
