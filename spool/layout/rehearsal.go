package layout

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"sloop/runner/tree"
)

// rehearsalPrefix begins the name of a rehearsal's spool, which is also the name of the process
// that runs it. By that, a command whose environment was emptied still finds its rehearsal.
const rehearsalPrefix = "sloop-run-"

// rehearsalPlaces are where such a command looks.
var rehearsalPlaces = []string{"/var/tmp", "/tmp", "/dev/shm"}

func (s Spool) variablesFile() string { return s.path("variables") }

// NewRehearsal makes the spool of a rehearsal. It avoids TMPDIR, which commands sweep.
func NewRehearsal() (Spool, error) {
	tmp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	places := slices.DeleteFunc(slices.Clone(rehearsalPlaces), func(dir string) bool { return dir == tmp })
	// The last resort is memory.
	places = slices.Insert(places, len(places)-1, tmp, baseDir("XDG_STATE_HOME", ".local/state"))
	for _, dir := range places {
		if dir == "" || !AllowsPrograms(dir) || Spool(dir).CheckPath() != nil {
			continue
		}
		for err = fs.ErrExist; errors.Is(err, fs.ErrExist); {
			// A process's name holds 15 bytes.
			path := filepath.Join(dir, fmt.Sprintf("%s%05x", rehearsalPrefix, rand.Uint32()>>12))
			err = os.Mkdir(path, 0o700)
			if err == nil {
				return Spool(path), nil
			}
		}
	}
	return "", errors.New("no temporary directory can be written to and lets programs run; set TMPDIR to one")
}

// Gather has the descendants of this process use s, with these variables, whatever becomes of their own.
func (s Spool) Gather(entries []string) error {
	tree.Name(filepath.Base(string(s)))
	return os.WriteFile(s.variablesFile(), []byte(strings.Join(entries, "\x00")), 0o600)
}

// AnySpool is for Displace.
const AnySpool = "*"

// Displace has commands use s in place of the spool that SLOOP_SPOOL named before, or of AnySpool,
// as a login shell or a .bashrc may set that again.
func (s Spool) Displace(other string) error {
	return os.WriteFile(s.path("displaced"), []byte(other), 0o600)
}

// displacing returns the rehearsal that this process is in, if that has displaced the spool at path.
func displacing(path string) (Spool, bool) {
	// Every process of a rehearsal has sloop's own directories there.
	dir, _, _ := strings.Cut(os.Getenv("SLOOP_PATH"), "/stand-ins-")
	if dir == path || !strings.HasPrefix(filepath.Base(dir), rehearsalPrefix) || strings.HasPrefix(filepath.Base(path), rehearsalPrefix) {
		return "", false
	}
	other, _ := os.ReadFile(Spool(dir).path("displaced")) // without it, none was
	return Spool(dir), string(other) == path || string(other) == AnySpool
}

// Gathers reports whether s is the spool of a rehearsal of this user's, and is whole.
func (s Spool) Gathers() bool {
	info, err := os.Lstat(string(s))
	if err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() || info.Mode() != fs.ModeDir|0o700 {
		return false
	}
	_, err = os.Stat(s.variablesFile())
	return err == nil
}

// rejoinRehearsal gives this process the variables of the rehearsal that it runs in, if it has lost them.
func rejoinRehearsal() (Spool, bool) {
	var candidates []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if spool := filepath.Dir(dir); strings.HasPrefix(filepath.Base(spool), rehearsalPrefix) {
			candidates = append(candidates, spool)
		}
	}
	if name := tree.AncestorNamed(rehearsalPrefix); name != "" {
		for _, dir := range slices.Concat(rehearsalPlaces, []string{os.TempDir(), baseDir("XDG_STATE_HOME", ".local/state")}) {
			candidates = append(candidates, filepath.Join(dir, name))
		}
	}
	at := slices.IndexFunc(candidates, func(path string) bool { return Spool(path).Gathers() })
	if at < 0 {
		return "", false
	}
	spool := Spool(candidates[at])
	text, _ := os.ReadFile(spool.variablesFile()) // it was just seen
	for entry := range strings.SplitSeq(string(text), "\x00") {
		if name, value, _ := strings.Cut(entry, "="); os.Getenv(name) == "" {
			_ = os.Setenv(name, value) // it fails only for an empty name
		}
	}
	return spool, true
}
