package profile

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"sloop/cmd/internal/offline"
	"sloop/cmd/internal/shell"
	"sloop/compat/directive"
	"sloop/compat/message"
	"sloop/compat/option"
	"sloop/compat/script"
	"sloop/compat/sitepath"
	"sloop/spool/site"
	"sloop/spool/supervise/standin"
)

// Draft gathers what scripts name and this machine lacks.
type Draft struct {
	// Dir is where the profile will be.
	Dir string
	// Each table has, for a name, the first place that names it, as "job.sh:7".
	paths, entered, sourced, programs, variables, environments, commands places
	// personal has the paths that go through the user's home or name, as they are for this user.
	personal places
	// parents has the variables below which a script makes a directory.
	parents places
	// removes is the first place that may remove or move files.
	removes string
}

type places map[string]string

func (p *places) add(name, place string) {
	if *p == nil {
		*p = places{}
	}
	if _, known := (*p)[name]; !known {
		(*p)[name] = place
	}
}

// Read adds what a script names. After an error, it has only the script's paths.
func (d *Draft) Read(name string, text []byte) error {
	text = []byte(strings.ReplaceAll(strings.TrimPrefix(string(text), directive.ByteOrderMark), "\r\n", "\n"))
	at := func(line int) string { return fmt.Sprintf("%s:%d", name, line) }
	lines, _ := directive.Read(text) // sloop check tells of a broken one.
	for _, line := range lines {
		d.addPaths(strings.ReplaceAll("sbatch "+strings.Join(line.Words, " "), "%", "$"), at(line.Number))
		if o, err := option.NewParser(&option.Caller{Command: option.Sbatch, Dir: ".", ReadFile: os.ReadFile}).ReadDirective(line.Words); err == nil && isMissing(o.WorkDir) {
			d.entered.add(path.Clean(o.WorkDir), at(line.Number))
		}
	}
	body, err := shell.Read(text)
	if err != nil {
		d.addPaths(string(text), name)
		d.removes = name // It may.
		return err
	}
	for _, assignment := range body.Assignments {
		d.addPaths(assignment.Text, at(assignment.Line))
	}
	for _, c := range body.Commands {
		d.readCommand(c, at(c.Line))
		for _, word := range c.AllWords() {
			for _, reading := range word.Reads {
				if !body.Sets[reading.Name] && !body.Tests[reading.Name] && isSiteVariable(reading.Name) {
					d.variables.add(reading.Name, at(reading.Line))
				}
			}
		}
	}
	return nil
}

func (d *Draft) addPaths(text, place string) {
	text = strings.ReplaceAll(text, shell.Unknown, "$_")
	d.paths.addMissing(text, place)
	for word := range strings.FieldsSeq(text) {
		if own := forThisUser(word); own != word {
			d.personal.addMissing(own, place)
		}
	}
}

func (p *places) addMissing(text, place string) {
	for mention := range sitepath.Scan(text) {
		if mention.Use != sitepath.Probed && isMissing(mention.Path) {
			p.add(mention.Path, place)
		}
	}
}

// forThisUser spells out the home and the name of the user in a word.
func forThisUser(word string) string {
	home := os.Getenv("HOME")
	if home == "" {
		return word
	}
	user := cmp.Or(os.Getenv("USER"), offline.Me().User)
	return strings.NewReplacer("${HOME}", home, "$HOME/", home+"/", "${USER}", user, "$USER/", user+"/").Replace(sitepath.HomeAsVariable(word))
}

// forAnyUser undoes that, for a profile that others use too.
func forAnyUser(name string) string {
	if home := forThisUser("${HOME}"); sitepath.Within(name, home) && home != "/" {
		return "~" + name[len(home):]
	}
	return strings.TrimSuffix(strings.ReplaceAll(name+"/", "/"+forThisUser("${USER}")+"/", "/$USER/"), "/")
}

// missingFile returns the key for a file that a script names, if that is not here.
func missingFile(word string) (key string, missing bool) {
	own := forThisUser(word)
	if own != word {
		return forAnyUser(path.Clean(own)), isMissing(own)
	}
	return path.Clean(word), isMissing(word)
}

// isMissing reports whether text is a site's path that is spelt out, and is not here.
func isMissing(text string) bool {
	if !path.IsAbs(text) || strings.ContainsAny(text, "$*?%") || exists(text) {
		return false
	}
	top := sitepath.Top(text)
	return sitepath.CanProvide(top) || top == "/usr" || top == "/etc"
}

func (d *Draft) readCommand(c *shell.Command, place string) {
	operands := shell.Texts(c.Operands())
	if mayRemove(c) {
		d.removes = cmp.Or(d.removes, place)
	}
	switch {
	case len(operands) > 1 && (c.Is("conda mamba micromamba source .") && path.Base(operands[0]) == "activate"):
		if !strings.Contains(forThisUser(operands[1]), "$") {
			d.environments.add(operands[1], place)
		}
		return
	case len(operands) > 0 && c.Is("source .") && strings.HasSuffix(operands[0], "/bin/activate"):
		file, missing := missingFile(operands[0])
		if prefix := path.Dir(path.Dir(file)); missing && !sitepath.Hints(path.Base(prefix), "conda", "forge") {
			d.environments.add(prefix, place)
		}
		return
	case len(operands) > 0 && c.Is("source ."):
		// A site's conda.sh needs no map: this machine's conda takes its place.
		// Nor does a missing ~/.bashrc, where a map would hide that of the next user.
		file, missing := missingFile(operands[0])
		if missing && !slices.Contains([]string{"conda.sh", "mamba.sh"}, path.Base(file)) && !strings.HasPrefix(file, "~/.") {
			d.sourced.add(file, place)
		}
		return
	case len(operands) > 0 && c.Is("mkdir"):
		for _, word := range c.Operands() {
			if len(word.Reads) > 0 && strings.HasPrefix(word.Text, "${"+word.Reads[0].Name+"}/") {
				d.parents.add(word.Reads[0].Name, place)
			}
		}
	case len(operands) > 0 && c.Is("cd pushd") && isMissing(operands[0]):
		d.entered.add(path.Clean(operands[0]), place)
	}
	program := c.Words[0].Text
	if c.Is("srun mpirun mpiexec") {
		program = launched(c)
	}
	switch _, err := exec.LookPath(program); {
	case err == nil || c.Function:
	case isMissing(program):
		d.programs.add(path.Clean(program), place)
	case standin.IsCommandName(program) && !isProvided(program):
		d.commands.add(program, place)
	}
	d.addPaths(strings.Join(shell.Texts(slices.Concat(c.Words, c.Outputs)), " "), place)
}

// mayRemove reports whether a command removes or moves files, or runs shell code that is not seen here.
func mayRemove(c *shell.Command) bool {
	if c.Function || c.Is("echo printf module ml") {
		return false
	}
	if c.Is("source .") { // the site's own files and an environment's know nothing of the project
		return len(c.Args()) > 0 && !isMissing(c.Args()[0].Text) && c.MayChangeAnything()
	}
	text := strings.Join(shell.Texts(slices.Concat(c.Words, c.Inputs)), " ")
	for _, word := range sitepath.Words(text) {
		if slices.Contains(strings.Fields("rm rmdir mv shred unlink -delete --remove-source-files --remove-files eval make sh bash sbatch"), word) ||
			sitepath.Hints(word, "clean", "--delete", "rmtree") || strings.HasSuffix(word, ".sh") || strings.HasSuffix(word, ".bash") {
			return true
		}
	}
	return isShellScript(c.Words[0].Text) || c.Is("srun mpirun mpiexec") && isShellScript(launched(c))
}

// isShellScript reports whether a program that is called by its path may be one.
func isShellScript(program string) bool {
	if strings.Contains(program, shell.Unknown) {
		return true
	}
	text := site.ReadScript(program)
	return strings.Contains(program, "/") && strings.HasPrefix(text, "#!") && script.InterpreterOf([]byte(text)).Bourne()
}

// launched guesses the program of a launcher: the first word that is no option, and no option's value.
func launched(c *shell.Command) string {
	for i, word := range c.Args() {
		before := c.Words[i].Text
		isValue := strings.HasPrefix(before, "-") && !strings.Contains(before, "=") && strings.IndexAny(word.Text, "0123456789$") == 0
		if !strings.HasPrefix(word.Text, "-") && !isValue {
			return word.Text
		}
	}
	return ""
}

// isProvided reports whether a job has a command that is not on this shell's PATH.
func isProvided(name string) bool {
	const names = `: [ [[ alias bg break builtin case cd command continue declare dirs disown eval exec exit export fg for getopts hash jobs let local
		mapfile popd pushd read readarray readonly return set shift shopt time trap type typeset ulimit umask unalias unset wait
		module ml conda mamba micromamba deactivate nvidia-smi
		sacct sacctmgr salloc sattach sbatch sbcast scancel scontrol scrontab sdiag seff sgather sinfo slurmrestd sprio squeue sreport srun sshare sstat strigger`
	return slices.Contains(strings.Fields(names), name)
}

// isSiteVariable reports whether only a site would set a variable.
func isSiteVariable(name string) bool {
	const own = "HOME USER LOGNAME PWD OLDPWD SHELL HOSTNAME TMPDIR SCRATCH RANDOM SECONDS UID EUID PPID IFS LINENO PIPESTATUS FUNCNAME OPTARG OPTIND REPLY"
	for _, prefix := range []string{"SLURM", "SLOOP_", "BASH", "CONDA_", "CUDA_VISIBLE", "OMP_"} {
		if strings.HasPrefix(name, prefix) {
			return false
		}
	}
	return shell.IsName(name) && name == strings.ToUpper(name) && name != "_" && !strings.HasSuffix(name, "PATH") && !slices.Contains(strings.Fields(own), name)
}

// entry is a line of a table.
type entry struct {
	value, note string
	// open marks one that is left to the user, as a comment.
	open bool
}

// Text is the profile, with what can only be guessed left in comments.
func (d *Draft) Text() string {
	paths, variables := d.mapPaths(), map[string]entry{}
	for name, place := range d.variables {
		switch lower := strings.ToLower(name); {
		case name == "PBS_O_WORKDIR":
			variables[name] = entry{value: "${PWD}", note: place}
		case d.parents[name] != "" || slices.ContainsFunc([]string{"work", "store", "scratch", "project", "data", "archive"}, func(end string) bool { return strings.HasSuffix(lower, end) }):
			variables[name] = entry{value: "/site/" + lower, note: place}
			paths["/site/"+lower] = entry{note: "$" + name}
		default:
			variables[name] = entry{note: place, open: true}
		}
	}
	environments, commands := map[string]entry{}, map[string]entry{}
	for name, place := range d.environments {
		environments[name] = entry{path.Base(name), place, true}
	}
	for name, place := range d.commands {
		if _, err := exec.LookPath(name + "3"); err == nil {
			commands[name] = entry{name + "3", place, false}
		} else {
			commands[name] = entry{"true", place, true}
		}
	}
	return "# What stands in on this machine for the site that the scripts were written for.\n" +
		"# Lines that begin with # are left for you to fill in. Relative paths start from this file.\n\n" +
		"# cluster = \"cluster.toml\"  # for sloop run and sloop check; a preset will do\n" +
		"# source = [\"site.sh\"]      # read by the job's shell before the script\n" +
		table("variables", "What the site's login sets.", variables) +
		table("paths", `The site's path, and what it shows here. "" is an empty directory that lasts from job to job.`, paths) +
		table("conda", "The site's environment, and the name or directory of one here. One of the same name needs no line.", environments) +
		table("commands", `Programs that are not here. Install them, or say what runs in their place; "true" does nothing.`, commands)
}

func (d *Draft) mapPaths() map[string]entry {
	entries := map[string]entry{}
	for name, place := range d.sourced {
		entries[name] = entry{value: os.DevNull, note: place + " sources it; name a file if it sets anything that is needed"}
		// With nothing in its place, the script would go on with the wrong Python.
		if sitepath.Hints(path.Base(name), "activate", "conda", "venv", "python") {
			entries[name] = entry{"/path/to/" + path.Base(name), place + " sources it; name a file that activates an environment here", true}
		}
	}
	for name, place := range d.programs {
		// This machine's own Python has none of the packages of that environment.
		if prefix, _, found := strings.Cut(name, "/bin/python"); found && !sitepath.Within(prefix, "/usr") {
			entries[prefix] = entry{"/path/to/" + path.Base(prefix), place + " runs its Python; name an environment's directory here", true}
			continue
		}
		here, err := exec.LookPath(path.Base(name))
		entries[name] = entry{cmp.Or(here, "/path/to/"+path.Base(name)), place + " runs it", err != nil}
	}
	all := maps.Clone(d.paths)
	for name, place := range d.entered {
		all.add(name, place)
	}
	var projects []string
	mapProject := func(project, place string) {
		switch _, known := entries[project]; {
		case project == "" || known:
		case d.removes != "":
			entries[project] = entry{note: place + `; "." would show this project, but ` + d.removes + " may remove files there"}
		default:
			entries[project], projects = entry{value: ".", note: place + " names this project"}, append(projects, project)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		mapProject(d.projectIn(name), all[name])
	}
	for _, name := range slices.Sorted(maps.Keys(d.personal)) {
		// Such a directory may be real for the next user, so only the project's own name will do.
		if project := d.projectIn(name); path.Base(project) == path.Base(d.Dir) {
			mapProject(forAnyUser(project), d.personal[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		_, known := entries[name]
		if known && !entries[name].open && entries[name].value != "" || slices.ContainsFunc(projects, func(project string) bool { return sitepath.Within(name, project) }) {
			continue
		}
		place := all[name]
		if _, entered := d.entered[name]; entered && !known {
			entries[name] = entry{note: place + " enters it"}
		}
		// A missing top-level directory is provided anyway, but empty.
		root := above(name, func(dir string) bool { return exists(path.Dir(dir)) })
		if _, known := entries[root]; !known && d.programs[name] == "" {
			entries[root] = entry{note: place + " names " + name, open: root == sitepath.Top(root)}
		}
	}
	return entries
}

// projectIn returns the start of a site's path that is a copy of this project, or "".
func (d *Draft) projectIn(name string) string {
	// A name such as data or work is everywhere, and proves nothing.
	isProject := func(dir string) bool {
		return path.Base(dir) == path.Base(d.Dir) && !sitepath.IsStorage(path.Base(dir))
	}
	isOurs := func(rest string) bool {
		return exists(d.Dir+rest) && (strings.Count(rest, "/") > 1 || !sitepath.IsStorage(rest))
	}
	for at := len(sitepath.Top(name)) + 1; at < len(name); at++ {
		if name[at] == '/' && (isProject(name[:at]) || isOurs(name[at:])) && !exists(name[:at]) {
			return name[:at]
		}
	}
	if isProject(name) && name != sitepath.Top(name) {
		return name
	}
	return ""
}

func table(name, meaning string, entries map[string]entry) string {
	text := fmt.Sprintf("\n# %s\n[%s]\n", meaning, name)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		e := entries[key]
		if e.open {
			text += "# "
		}
		if !shell.IsName(key) {
			key = quote(key)
		}
		text += fmt.Sprintf("%s = %s  # %s\n", key, quote(e.value), message.Printable(strings.ReplaceAll(e.note, "\n", " ")))
	}
	return text
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(message.Printable(text)) + `"`
}
