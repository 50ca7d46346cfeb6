package site

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/sitepath"
)

// The bounds of a survey: of the other scripts that it reads, and of what it finds.
const (
	maxScripts     = 16
	maxScriptBytes = 256 << 10
	maxDirectories = 64
)

// setuidPrograms work in no user namespace.
var setuidPrograms = [...]string{"sudo", "podman", "newgrp", "sg"}

// IsSetuid reports whether that is why a job's NeedsIDs names a program. The others need only the user's groups.
func IsSetuid(program string) bool { return slices.Contains(setuidPrograms[:], program) }

// Survey looks at a job that is being submitted, for the site directories that it names.
type Survey struct {
	// Environment is the job's.
	Environment []string
	// Inherited are the maps of the job inside which this one is submitted.
	Inherited sitepath.Maps
	// Strict provides no directory that was not asked for.
	Strict bool

	user, workDir string
	directories   []string
	lacking       map[string]bool
	// scripts are the names of the other scripts, and texts all that has been read.
	scripts, texts []string
}

// Complete adds to a request what its job needs of a site. Script is nil for salloc and srun.
func (s Survey) Complete(request *job.Request, script []byte) {
	var site job.Site
	if request.Site != nil {
		site = *request.Site
	}
	site.Maps = slices.Concat(s.Inherited, site.Maps)
	for i := len(s.Inherited); i < len(site.Maps); i++ {
		site.Maps[i].Here = s.Inherited.Resolve(site.Maps[i].Here)
	}
	s.findDirectories(request, script, &site)
	if s.Strict {
		site.Directories, site.Inputs = nil, nil
	}
	site.NeedsIDs = s.programThatNeedsIDs()
	site.Wrappers = LastWrappers(s.value("PATH"))
	if len(site.Maps)+len(site.Directories)+len(site.Inputs)+len(site.Wrappers)+len(site.NeedsIDs) > 0 {
		request.Site = &site
	}
}

func (s *Survey) value(name string) string {
	for _, entry := range s.Environment {
		if value, found := strings.CutPrefix(entry, name); found && strings.HasPrefix(value, "=") {
			return value[1:]
		}
	}
	return ""
}

func (s *Survey) findDirectories(request *job.Request, script []byte, site *job.Site) {
	s.user, s.workDir, s.lacking = s.value("USER"), request.WorkDir, map[string]bool{}
	text := string(script)
	if script == nil {
		text = request.SubmitLine
	}
	if request.Container == nil { // else its paths are the image's
		s.read(text + "\n" + strings.Join(request.Arguments, " "))
		for _, entry := range s.Environment {
			name, value, _ := strings.Cut(entry, "=")
			switch {
			case !path.IsAbs(value) || strings.Contains(value, ":"):
			case name == "TMPDIR":
				s.noteValue(value, sitepath.Stored)
			case strings.Contains(text, "$"+name) || strings.Contains(text, "${"+name):
				s.noteValue(value, sitepath.Passed)
			}
		}
	} else {
		for _, mount := range request.Container.Mounts {
			source, _, _ := strings.Cut(mount, ":")
			s.noteValue(source, sitepath.Stored)
		}
	}
	site.Inputs = s.withhold()
	for _, entry := range site.Variables {
		_, value, _ := strings.Cut(entry, "=")
		s.noteValue(value, sitepath.Stored)
	}
	for _, pattern := range []string{request.Stdout, request.Stderr} {
		s.noteValue(path.Dir(pattern), sitepath.Stored)
	}
	if request.WorkDir != request.SubmitDir && path.IsAbs(request.WorkDir) {
		s.add(path.Clean(request.WorkDir))
	}
	site.Directories = s.directories
}

// withhold drops the directories that would mislead the job by being there: those that it tests for, to
// tell where it runs, and those that it only takes its input from. It returns the latter.
func (s *Survey) withhold() (inputs []string) {
	if len(s.directories) == 0 {
		return nil
	}
	acts := sitepath.Follow(strings.Join(s.texts, "\n"), s.value)
	var tops []string
	for _, dir := range s.directories {
		switch {
		case acts.TestsFor(dir):
			tops = append(tops, sitepath.Top(dir))
		case acts.OnlyReads(dir):
			tops, inputs = append(tops, sitepath.Top(dir)), append(inputs, dir)
		}
	}
	s.directories = slices.DeleteFunc(s.directories, func(dir string) bool { return slices.Contains(tops, sitepath.Top(dir)) })
	return inputs
}

// programThatNeedsIDs names one that the job runs and that would fail in a user namespace, or is "".
func (s *Survey) programThatNeedsIDs() string {
	for _, text := range s.texts {
		if name := sitepath.Runs(text, setuidPrograms[:]...); name != "" {
			return name
		}
		if name := sitepath.Runs(text, "chgrp", "chown", "setfacl"); name != "" && hasOtherGroups() {
			return name
		}
	}
	return ""
}

func hasOtherGroups() bool {
	groups, _ := os.Getgroups() // it fails only for want of room, which it has made
	return slices.ContainsFunc(groups, func(group int) bool { return group != os.Getegid() })
}

// read notes the paths in a script, and in the scripts that it names.
func (s *Survey) read(text string) {
	s.texts = append(s.texts, text)
	for mention := range sitepath.Scan(text) {
		s.note(mention)
	}
	for name := range sitepath.Scripts(text) {
		if len(s.scripts) < maxScripts && !slices.Contains(s.scripts, name) {
			s.scripts = append(s.scripts, name)
			s.read(ReadScript(filename.Under(s.workDir, name)))
		}
	}
}

// ReadScript returns the start of a regular file, or "".
func ReadScript(name string) string {
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := io.ReadAll(io.LimitReader(file, maxScriptBytes)) // a part is better than none
	return string(text)
}

// noteValue notes the value of an option or of a variable, if that is a path.
func (s *Survey) noteValue(value string, use sitepath.Use) {
	if written := sitepath.Written(value); written != "" {
		s.note(sitepath.Mention{Path: written, Use: use, ThenUser: strings.HasPrefix(value[len(written):]+"/", "/%u/")})
	}
}

func (s *Survey) note(mention sitepath.Mention) {
	top := sitepath.Top(mention.Path)
	switch deep := top != mention.Path || mention.ThenUser; {
	case mention.Remote:
	case !sitepath.IsStorage(top) && (mention.Use < sitepath.Passed || mention.Use == sitepath.Passed && !deep):
	case s.user == "" || strings.Contains(s.user, "/"):
		s.add(top)
	case mention.ThenUser: // a site makes that for each of its users
		s.add(path.Join(mention.Path, s.user))
	case strings.Contains(mention.Path+"/", "/"+s.user+"/"):
		before, _, _ := strings.Cut(mention.Path+"/", "/"+s.user+"/")
		s.add(before + "/" + s.user)
	default:
		s.add(top)
	}
}

func (s *Survey) add(dir string) {
	top := sitepath.Top(dir)
	lacking, known := s.lacking[top]
	if !known {
		m, _ := s.Inherited.Find(top)
		lacking = m.Path == top || IsLacking(top)
		s.lacking[top] = lacking
	}
	if lacking && len(s.directories) < maxDirectories && !slices.Contains(s.directories, dir) && (job.PathMap{Path: dir}).Check() == nil {
		s.directories = append(s.directories, dir)
	}
}

// IsLacking reports whether a top-level directory is one that jobs are provided with.
func IsLacking(top string) bool {
	if !sitepath.CanProvide(top) {
		return false
	}
	_, err := os.Lstat(top)
	return errors.Is(err, fs.ErrNotExist)
}
