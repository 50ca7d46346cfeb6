package remote

import (
	"os"
	"path/filepath"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/filename"
	"sloop/compat/sitepath"
)

// SCP copies files to and from nodes.
var SCP = &cli.Command{Name: "scp", Run: runSCP}

// copier is shell text for a function that copies its other arguments to its first.
// The nodes share most files, and one that is its own target is there already.
const copier = `copy() {
  to=$1 status=0; shift
  [ $# = 1 ] || [ -d "$to" ] || { echo "scp: $to: Not a directory" >&2; return 1; }
  for from; do
    name=${from%/} target=$to
    [ ! -d "$to" ] || target=$to/${name##*/}
    [ "$from" -ef "$target" ] || cp -L $flags -- "$from" "$to" || status=1
  done
  return $status
}`

// place is an operand: a path on this node, or on a named one.
type place struct {
	node
	path  string
	named bool
}

func runSCP(call *cli.Call) int {
	o := options{}
	operands := o.parse(call.Args, "cDFiJloPSX")
	job := findJob(call)
	places, ours := job.places(operands)
	if port := o.last('P'); !ours || o.any("DJSft") || port != "" && port != "22" {
		return becomeReal(call, withReadableConfig(call.Args))
	}
	prelude := copier + "; flags='"
	if o.any("r") {
		prelude += " -R"
	}
	if o.any("p") {
		prelude += " -p"
	}
	sources, target := places[:len(places)-1], places[len(places)-1]
	if len(sources) > 1 {
		target.path += "/"
	}
	// Each copy is made on a named node, whose shell expands the path there.
	var order []node
	words := map[node][]string{}
	for _, source := range sources {
		on := source.node
		if !source.named && target.named {
			on = target.node
		}
		if words[on] == nil {
			order = append(order, on)
		}
		words[on] = append(words[on], job.word(source, on))
	}
	worst := 0
	for _, on := range order {
		command := prelude + "'; copy " + job.word(target, on) + " " + strings.Join(words[on], " ")
		status, err := job.run(on, "/bin/sh", command, os.Stdin, os.Stdout, os.Stderr)
		if err != nil {
			call.Infof("%s: %v", on.name, err)
		}
		worst = max(worst, status)
	}
	return worst
}

// places reports whether the operands name some of the job's nodes, and no other host.
func (e *enclosing) places(operands []string) (places []place, ours bool) {
	if e == nil || len(operands) < 2 {
		return nil, false
	}
	here, onNode := e.find(os.Getenv("SLURMD_NODENAME"))
	if !onNode { // beside salloc
		here, _ = e.find(e.Components[0].Allocation.Shares[0].Node)
	}
	for _, operand := range operands {
		host, path, found := strings.Cut(operand, ":")
		if !found || host == "" || strings.Contains(host, "/") {
			dir, _ := os.Getwd() // without one, the path names nothing
			places = append(places, place{node: here, path: filename.Under(dir, operand)})
			continue
		}
		n, known := e.find(host)
		if !known {
			return nil, false
		}
		if rest, atHome := strings.CutPrefix(path+"/", "~/"); atHome {
			path = strings.TrimSuffix(rest, "/")
		}
		if !filepath.IsAbs(path) && !strings.HasPrefix(path, "$") {
			path = home() + "/" + path
		}
		places, ours = append(places, place{n, path, true}), true
	}
	return places, ours
}

// word is shell text that names a place from the node on.
func (e *enclosing) word(p place, on node) string {
	path := p.path
	if p.named {
		path = strings.NewReplacer("$TMPDIR", e.Places.Tmp.Dir(), "${TMPDIR}", e.Places.Tmp.Dir()).Replace(path)
	}
	if e.Places.Unmounted {
		path = e.Places.Maps.Resolve(path)
	}
	path = e.Places.Tmp.OnNode(path, on.name, p.name)
	if !p.named {
		return sitepath.Quote(path)
	}
	// Only patterns and variables keep their meaning.
	var word strings.Builder
	for _, c := range []byte(path) {
		if strings.IndexByte(" \t\n;&|()<>'\"`#", c) >= 0 && !strings.HasSuffix(word.String(), `\`) {
			word.WriteString(sitepath.Quote(string(c)))
		} else {
			word.WriteByte(c)
		}
	}
	return word.String()
}
