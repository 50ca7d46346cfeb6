package supervise

import (
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/sitepath"
	"sloop/runner"
	"sloop/runner/view"
	"sloop/spool/site"
	"sloop/spool/wire"
)

// ViewHelper starts the errand that makes a job's mounts.
func ViewHelper() view.Helper { return view.Helper{Path: wire.Self(), Argv: []string{ErrandName}} }

// pathPlan is the part of a preparation that provides a site's paths.
type pathPlan struct {
	Site job.Site
	// Needed are sloop's own paths, which no map may hide.
	Needed []string
}

// planPaths returns nil for a job that needs none.
func (a *attempt) planPaths() *pathPlan {
	plan := &pathPlan{}
	if asked := a.job().Site; asked != nil {
		plan.Site = job.Site{Maps: asked.Maps, Directories: asked.Directories, Inputs: asked.Inputs}
	}
	plan.Site.Maps = slices.Concat(plan.Site.Maps, a.rehearsal.Maps)
	if len(plan.Site.Directories) > 0 && !a.setting.Shared && unix.Access("/", unix.W_OK) == nil && a.setting.Runner.Namespaces && a.obstacle() != nil {
		// This is root in a container, for whose programs real directories do best.
		for _, dir := range plan.Site.Directories {
			logFailure("make "+dir, os.MkdirAll(dir, 0o755))
		}
		plan.Site.Directories = nil
	}
	if len(plan.Site.Maps)+len(plan.Site.Directories)+len(plan.Site.Inputs) == 0 {
		return nil
	}
	plan.Needed = []string{string(a.spool)}
	if binary, err := os.Readlink(a.spool.Binary()); err == nil {
		plan.Needed = append(plan.Needed, binary)
	}
	return plan
}

// resolveStreams returns where a script's streams really are.
func resolveStreams(maps sitepath.Maps, paths filename.Streams) filename.Streams {
	return filename.Streams{Stdin: maps.Resolve(paths.Stdin), Stdout: maps.ResolveOutput(paths.Stdout), Stderr: maps.ResolveOutput(paths.Stderr)}
}

func adapted(rule job.Rule, changesResult bool, text string) wire.Adapted {
	return wire.Adapted{Adaptation: job.Adaptation{Rule: rule, Text: text, ChangesResult: changesResult}}
}

// notePaths says where the files are, and has the job's record name those of its output.
func (a *attempt) notePaths() {
	asked, used := filename.Paths(a.job()), a.log.paths
	for _, m := range a.places.Maps {
		made := adapted(job.RuleDirectory, false, m.Path+" is mapped to "+m.Here)
		if m.ReadOnly {
			made.Adaptation.Text += ", read-only"
		} else if site.IsKept(m, a.places.Scratch) {
			made = adapted(job.RuleDirectory, true, m.Path+" is not on this host, so the files under it are kept in "+m.Here)
		}
		only := sitepath.Maps{m}
		if used.Stdout != asked.Stdout && used.Stdout == only.Resolve(asked.Stdout) {
			made.Stdout = filename.Literal(used.Stdout)
		}
		if a.job().Stderr != "" && used.Stderr != asked.Stderr && used.Stderr == only.Resolve(asked.Stderr) {
			made.Stderr = filename.Literal(used.Stderr)
		}
		a.adapt(made)
	}
}

// rewritePaths stands in for mounts. Where the script spells a site's path out, it gets the real one.
func (a *attempt) rewritePaths(why string) error {
	if path := site.Exposed(a.places.Maps); path != "" {
		return errors.New("the job was not started, because it could change the files in " + path + ": that cannot be made read-only, " + why)
	}
	var paths []string
	a.places.Maps = slices.DeleteFunc(a.places.Maps, func(m job.PathMap) bool {
		if m.ReadOnly {
			a.adapt(adapted(job.RuleDirectory, true, m.Path+" is not mapped: it cannot be made read-only, "+why))
		} else {
			paths = append(paths, m.Path)
		}
		return m.ReadOnly
	})
	if len(paths) == 0 {
		return nil
	}
	a.places.Unmounted = true
	a.adapt(adapted(job.RuleDirectory, true, "only the script's own text, cd and mkdir are led from "+strings.Join(paths, " and ")+" to the files, "+why))
	text := a.text()
	a.rewritten = a.places.Rewritable(text)
	if a.launch.Payload != nil && a.job().Container == nil {
		payload := *a.launch.Payload
		payload.Script = []byte(a.rewritten.Rewrite(text))
		a.launch.Payload = &payload
	}
	return nil
}

// relocate gives the real paths to a command that will see no mounts.
func (a *attempt) relocate(command runner.Command) runner.Command {
	maps := a.places.Maps
	command.Path, command.Dir, command.TmpDir = maps.Resolve(command.Path), maps.Resolve(command.Dir), maps.Resolve(command.TmpDir)
	command.Argv = a.rewritten.RewriteArguments(command.Argv)
	command.Env = a.rewritten.RewriteEnvironment(command.Env)
	return command
}

// relocateMounts leads the mounts of a container, which an engine makes outside the job's view, to the files.
func (a *attempt) relocateMounts(container job.Container) *job.Container {
	container.Mounts = slices.Clone(container.Mounts)
	for i, mount := range container.Mounts {
		fields := strings.SplitN(mount, ":", 3)
		m, mapped := a.places.Maps.Find(fields[0])
		if !mapped {
			continue
		}
		if len(fields) == 1 {
			fields = append(fields, fields[0])
		}
		fields[0] = a.places.Maps.Resolve(fields[0])
		if m.ReadOnly {
			fields = append(fields[:2], "ro")
		}
		container.Mounts[i] = strings.Join(fields, ":")
	}
	return &container
}

// text is the job's script, or else its command line.
func (a *attempt) text() string {
	if a.launch.Payload != nil {
		return string(a.launch.Payload.Script)
	}
	return a.job().SubmitLine
}
