package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"sloop/cmd/internal/shell"
)

// localPath returns the part of a word that names a place on a node's own disk, or "".
// Variables come out as $NAME, whichever shell was to expand them.
func localPath(word string) string {
	word = strings.NewReplacer("${TMPDIR:-/tmp}", "$TMPDIR", "{", "", "}", "", `"`, "").Replace(word)
	for field := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune(" \t\n=<>;|,", r) }) {
		for _, root := range [...]string{"$TMPDIR", "$SLURM_TMPDIR", "$TMP", "$LOCAL_SCRATCH", "$LOCALSCRATCH", "/tmp", "/var/tmp", "/dev/shm"} {
			if within(field, root) {
				return path.Clean(field)
			}
		}
	}
	return ""
}

func within(name, dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }

// written lists the files and directories that a command makes.
func written(c *shell.Command) []shell.Word {
	switch operands := c.Operands(); {
	case c.Is("mkdir touch tee"):
		return slices.Concat(c.Outputs, operands)
	case c.Is("cp mv rsync ln install scp git") && len(operands) > 1:
		return slices.Concat(c.Outputs, operands[len(operands)-1:])
	case c.Is("tar unzip wget curl virtualenv") || c.Has("venv"):
		return slices.Concat(c.Outputs, c.Args())
	}
	return c.Outputs
}

// checkLocalFiles finds a file that the script puts on its own node, and then hands to tasks on the others.
func (b *body) checkLocalFiles() {
	// madeOn has the line that makes each path.
	madeOn, dir := map[string]int{}, ""
	for _, c := range b.Commands {
		nodes, _ := b.spread(c)
		switch {
		case c.Is("sbcast pdcp pdsh clush ssh") || c.Is(launchers) && stages(c):
			return
		case c.Is("cd pushd") && len(c.Operands()) > 0:
			if target := c.Operands()[0].Text; dir == "" || strings.IndexAny(target, "/$~") == 0 {
				dir = localPath(target)
			}
			if dir != "" && madeOn[dir] == 0 && strings.Contains(dir, "/tmp.") {
				madeOn[dir] = c.Line
			}
		case nodes:
			if used, line := usedLocally(b.taskWords(c), dir, madeOn); line != 0 {
				b.add(c.Line, Warning, ruleLocalFile, fmt.Sprintf("line %d makes %s on the first node only, and the tasks on the others will not find it", line, used),
					"copy it to every node with sbcast, or keep it on a shared file system")
				return
			}
		case !c.Is(launchers):
			for _, word := range written(c) {
				if made := localPath(word.Text); made != "" {
					madeOn[made] = c.Line
				} else if dir != "" && word.Text != "" && strings.IndexAny(word.Text, "/$~-") != 0 {
					madeOn[path.Join(dir, word.Text)] = c.Line
				}
			}
		}
	}
}

// stages reports whether a step may be putting files in place on each node.
func stages(c *shell.Command) bool {
	return slices.ContainsFunc(c.Args(), func(w shell.Word) bool {
		return strings.HasPrefix(w.Text, "--bcast") || slices.ContainsFunc(strings.Fields(w.Text), func(field string) bool {
			return slices.Contains([]string{"mkdir", "rsync", "tar", "unzip"}, field) || field == "cp" && localPath(c.Args()[len(c.Args())-1].Text) != ""
		})
	})
}

// taskWords are those of a launcher's arguments that its tasks get. The others it reads itself, on the first node.
func (b *body) taskWords(c *shell.Command) (words []shell.Word) {
	if step := b.steps[c]; step != nil && step.given("multi-prog") {
		return nil
	} else if step != nil && !step.open {
		return step.operands
	}
	for i, word := range c.Args() {
		own := func(text string) bool {
			return containsAny(text, "hostfile", "machinefile", "rankfile", "configfile") || text == "-f"
		}
		if !own(word.Text) && !own(c.Words[i].Text) {
			words = append(words, word)
		}
	}
	return words
}

// usedLocally finds a path that a step names or runs in, and the line that made it or a directory above it.
func usedLocally(words []shell.Word, dir string, madeOn map[string]int) (used string, line int) {
	candidates := []string{dir}
	for _, word := range words {
		candidates = append(candidates, localPath(word.Text))
		if dir != "" {
			candidates = append(candidates, path.Join(dir, word.Text))
		}
	}
	for _, used := range candidates {
		for made := used; len(made) > 1; made = path.Dir(made) {
			if madeOn[made] != 0 {
				return used, madeOn[made]
			}
		}
	}
	return "", 0
}
