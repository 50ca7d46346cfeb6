package job

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// Site is what a job is given in place of the site that it was written for. It
// is settled at submission, and is nil for a job that needs none of it.
type Site struct {
	// Profile is the path of the sloop.toml that it was read from, if any.
	Profile string
	// Maps are in order: of two for the same path, the later one counts.
	Maps []PathMap
	// Directories are named by the job, and lie under a top-level one, such as
	// /scratch, that this host lacks. Each is made for it.
	Directories []string
	// Inputs are such directories that the job only reads. Each is there only if an earlier job has filled it.
	Inputs []string
	// NeedsIDs names a program of the job's that needs the host's own users and groups, such as sudo.
	NeedsIDs string
	// Wrappers is the last directory on the submitter's PATH that has a wrapper for one of Slurm's commands.
	Wrappers string

	// Variables are NAME=value entries.
	Variables []string
	// Sources are the absolute paths of files that the script's shell reads first.
	Sources []string
	// Conda maps the site's name for an environment to a name or a path here.
	Conda map[string]string
	// Commands maps the name of a site's command to the shell text that stands in for it.
	Commands map[string]string
}

// PathMap shows a file or a directory of this host under a site's path.
type PathMap struct {
	// Path and Here are absolute and clean. Here may be empty, for a directory
	// that sloop keeps under the user's scratch.
	Path, Here string
	ReadOnly   bool
}

// Check says what is wrong with a map, if anything.
func (m PathMap) Check() error {
	top, _, _ := strings.Cut(strings.TrimPrefix(m.Path, "/"), "/")
	switch {
	case !isCleanPath(m.Path):
		return errors.New("the site's path must be absolute")
	case m.Here != "" && !isCleanPath(m.Here):
		return errors.New("the path on this machine must be absolute")
	case strings.ContainsAny(m.Path, "=\n") || strings.Contains(m.Here, "\n"):
		return errors.New("a path that holds = or a newline cannot be mapped")
	case top == "" || top == "proc" || top == "sys" || top == "dev":
		return errors.New(m.Path + " cannot be mapped")
	}
	return nil
}

func isCleanPath(text string) bool {
	return path.IsAbs(text) && path.Clean(text) == text && !strings.Contains(text, "\x00")
}

// maxSitePaths bounds a job's maps and directories, each of which is a mount.
const maxSitePaths = 256

func (s *Site) validate() error {
	if s == nil {
		return nil
	}
	if len(s.Maps)+len(s.Directories)+len(s.Inputs) > maxSitePaths {
		return errors.New("the job maps more than 256 paths")
	}
	var errs []error
	for _, m := range s.Maps {
		errs = append(errs, m.Check())
	}
	for _, dir := range slices.Concat(s.Directories, s.Inputs) {
		errs = append(errs, PathMap{Path: dir}.Check())
	}
	return errors.Join(errs...)
}

// texts lists all that s holds, for its size.
func (s *Site) texts() []string {
	if s == nil {
		return nil
	}
	texts := []string{s.Profile, s.Wrappers, s.NeedsIDs}
	for _, list := range [][]string{s.Directories, s.Inputs, s.Variables, s.Sources} {
		texts = append(texts, list...)
	}
	for _, m := range s.Maps {
		texts = append(texts, m.Path, m.Here)
	}
	for _, table := range []map[string]string{s.Conda, s.Commands} {
		for name, value := range table {
			texts = append(texts, name, value)
		}
	}
	return texts
}
