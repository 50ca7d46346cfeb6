package site

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"time"

	"sloop/compat/job"
	"sloop/runner/tidy"
	"sloop/spool/layout"
	"sloop/spool/stub"
)

// Rehearsal is the site of a spool that `sloop run` made. It is kept in that
// spool, so that no job loses it with its environment.
type Rehearsal struct {
	// Name is that of its scratch, and is empty for any other spool.
	Name string
	// Maps hold for all its jobs, and count over those of a profile.
	Maps []job.PathMap
	// OfService says that the cluster is the service's, whose prolog and epilog are root's to run.
	OfService bool
	// Stub is what a dry run stands in for.
	Stub stub.Choice
}

func rehearsalFile(spool layout.Spool) string { return string(spool) + "/site" }

// Rehearse gives the jobs of a new spool a scratch of their own, and what else r has.
func Rehearse(spool layout.Spool, r Rehearsal) error {
	r.Name = "run-" + time.Now().Format("20060102-150405-") + strconv.FormatUint(uint64(rand.Uint32()), 36)
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return os.WriteFile(rehearsalFile(spool), text, 0o600)
}

// ReadRehearsal returns what Rehearse has kept in a spool, or else nothing.
func ReadRehearsal(spool layout.Spool) (r Rehearsal, err error) {
	text, err := os.ReadFile(rehearsalFile(spool))
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	return r, err
}

// EndRehearsal is for a rehearsal whose jobs are over. It returns the path of their
// scratch if they have left files there, and else removes its empty directories.
func EndRehearsal(spool layout.Spool) (kept string) {
	r, _ := ReadRehearsal(spool) // without a name, nothing is touched
	if r.Name == "" {
		return ""
	}
	parents := append(Queue{Spool: spool}.spareScratches(), filepath.Join(os.Getenv("HOME"), otherScratches))
	if me, err := user.Current(); err == nil {
		parents = append(parents, filepath.Join(me.HomeDir, otherScratches))
	}
	for _, parent := range parents {
		if dir := parent + "/" + r.Name; IsOwnDir(dir) && !tidy.RemoveEmpty(dir) {
			kept = dir
		}
	}
	return kept
}
