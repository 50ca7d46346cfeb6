package manual

import (
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/release"
	"sloop/spool/cluster"
)

func commandPage(name string, command *cli.Command) string {
	m := command.Manual()
	p := newPage(strings.ReplaceAll(name, " ", "-"), 1, command.Summary)
	p.synopsis(name, m.Synopsis)
	p.section("DESCRIPTION")
	p.paragraphs(m.Description)
	list(p, "COMMANDS", m.Subcommands, func(sub getopt.Subcommand) (string, string) {
		meaning := sentence(sub.Help)
		if len(sub.Keys) > 0 {
			meaning += " Takes " + strings.Join(sub.Keys, ", ") + "."
		}
		return strings.TrimSpace(sub.Name + " " + sub.Args), meaning
	})
	list(p, "OPTIONS", m.Shown(), func(row getopt.Row) (string, string) {
		if caveat := row.Caveat(); caveat != "" {
			return row.Spelling(), row.Help + " (" + caveat + ")."
		}
		return row.Spelling(), sentence(row.Help)
	})
	list(p, "FIELDS", m.Fields, func(field getopt.Field) (string, string) { return fieldName(field), sentence(field.Help) })
	list(p, "ENVIRONMENT", variables(m), func(v getopt.Variable) (string, string) { return v.Name, sentence(v.Help) })
	list(p, "EXAMPLES", m.Examples, func(e getopt.Example) (string, string) { return e.Command, e.Help })
	return p.seeAlso("sloop(1)", "cluster.toml(5)")
}

func (p *page) synopsis(name string, forms []string) {
	p.section("SYNOPSIS")
	if len(forms) == 0 {
		forms = []string{""}
	}
	for i, form := range forms {
		if i > 0 {
			p.WriteString(".br\n")
		}
		p.text("`" + name + "` " + form)
	}
}

// list writes a section of definitions, unless there are none.
func list[T any](p *page, title string, items []T, describe func(T) (term, meaning string)) {
	if len(items) > 0 {
		p.section(title)
	}
	for _, item := range items {
		p.entry(describe(item))
	}
}

func fieldName(field getopt.Field) string {
	if field.Letter == 0 {
		return field.Name
	}
	return strings.TrimPrefix(field.Name+", %"+string(rune(field.Letter)), ", ")
}

func variables(m *getopt.Manual) (all []getopt.Variable) {
	for _, row := range m.Shown() {
		if row.Env != "" {
			all = append(all, getopt.Variable{Name: row.Env, Help: "default for `--" + row.Long + "`"})
		}
	}
	return append(all, m.Environment...)
}

func overviewPage(slurm, own []*cli.Command) string {
	p := newPage("sloop", 1, "Slurm's commands for one machine")
	p.synopsis("sloop", []string{"COMMAND [ARGUMENT]..."})
	p.section("DESCRIPTION")
	p.paragraphs("sloop queues and runs jobs on this machine, with the options, output and exit statuses of Slurm " + release.Latest.String() + `.
It needs no set-up: the first command starts a dispatcher, which leaves when it has nothing to do.

Without a cluster.toml, the cluster is open: it is this machine, any partition or account is accepted, and a request
that is too large is cut to fit. With nodes described in that file, the scheduling and the refusals are Slurm's.

Slurm's commands also work without the word sloop, and each has a page of its own name. The pages of sloop's own are named
as in sloop-check(1).`)
	describe := func(command *cli.Command) (string, string) { return command.Name, sentence(command.Summary) }
	list(p, "SLURM COMMANDS", slurm, describe)
	var listed []*cli.Command
	for _, command := range own {
		if command.Summary != "" {
			listed = append(listed, command)
		}
	}
	list(p, "OWN COMMANDS", listed, describe)
	list(p, "ENVIRONMENT", [][2]string{
		{"SLOOP_SPOOL", "directory that holds the queue and its history"},
		{"SLOOP_CONF", "path of the cluster.toml"},
		{"SLOOP_CPUS, SLOOP_MEMORY", "what the open cluster offers, in place of what the machine has"},
		{"SLOOP_RUNNER", "how jobs are confined: systemd, cgroup or process"},
		{"SLOOP_STRICT", "refuse a job that the open cluster would have to adapt"},
		{"SLOOP_TIME_SCALE", "seconds of limits and delays that pass in a real one"},
	}, definition)
	list(p, "FILES", [][2]string{
		{"~/.config/sloop/cluster.toml", "a user's cluster, under `XDG_CONFIG_HOME` if that is set"},
		{"~/.local/state/sloop/HOSTNAME", "a user's spool, under `XDG_STATE_HOME` if that is set"},
		{"/etc/sloop/cluster.toml, /var/lib/sloop", "the cluster and the spool of the service that all users share"},
	}, definition)
	list(p, "EXAMPLES", [][2]string{
		{"sbatch --wait --wrap hostname", "run a first job, whose output goes to slurm-1.out"},
		{"sloop run job.sh", "run a script on a private cluster, and fail if any job does"},
	}, definition)
	return p.seeAlso("sbatch(1)", "squeue(1)", "srun(1)", "cluster.toml(5)")
}

func definition(pair [2]string) (term, meaning string) { return pair[0], sentence(pair[1]) }

func configurationPage() string {
	p := newPage("cluster.toml", 5, "description of the cluster that sloop's jobs see")
	p.section("DESCRIPTION")
	p.paragraphs("sloop reads the file that `SLOOP_CONF` names, or else ~/.config/sloop/cluster.toml; the shared service reads " +
		"/etc/sloop/cluster.toml. Every table and key is optional, and an unknown key is an error. `sloop init` writes a file to start from.")
	p.section("TABLES")
	for _, section := range cluster.Reference() {
		p.subsection(section.Header)
		p.paragraphs(section.Meaning)
		for _, key := range section.Keys {
			meaning := sentence(key.Meaning)
			if key.Default != "" {
				meaning += " Default: " + sentence(key.Default)
			}
			p.entry(key.Name+" = "+key.Type, meaning)
		}
	}
	p.section("EXAMPLES")
	p.WriteString(".nf\n")
	for line := range strings.Lines(exampleCluster) {
		p.line(escape(strings.TrimSuffix(line, "\n")))
	}
	p.WriteString(".fi\n")
	return p.seeAlso("sloop(1)", "sloop-init(1)", "sinfo(1)")
}

const exampleCluster = `[[nodes]]
names = "node[1-4]"
cpus = 8
memory = "32G"
gres = ["gpu:a100:2"]
[[partitions]]
name = "batch"
nodes = "node[1-4]"
default = true
max_time = "1-00:00:00"
`
