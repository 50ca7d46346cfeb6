package restserver

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"time"

	"sloop/cmd/internal/slurmrestd"
	"sloop/cmd/internal/token"
	"sloop/spool/wire"
)

// account is who a request is carried out as.
type account struct {
	name, home string
	uid, gid   uint32
}

var errAnonymous = errors.New("the client has not said who it is")

// identify returns errAnonymous, or else why it does not believe the client.
func (s *server) identify(r *http.Request) (*account, error) {
	var who *account
	var err error
	text, claimed := tokenOf(r), r.Header.Get("X-SLURM-USER-NAME")
	switch peer, local := r.Context().Value(peerKey{}).(wire.Peer); {
	case text != "" && slices.Contains(s.Methods, slurmrestd.ByToken):
		who, err = s.bearer(text)
	case !local || !slices.Contains(s.Methods, slurmrestd.BySocket):
		return nil, errAnonymous
	case s.shared:
		who, err = lookUp(strconv.Itoa(int(peer.UID)), user.LookupId)
	case int(peer.UID) == os.Geteuid():
		who = &account{}
	default:
		return nil, errAnonymous
	}
	switch {
	case err != nil || !s.shared || claimed == "" || claimed == who.name:
		return who, err
	case who.uid != 0:
		return nil, fmt.Errorf("%s may not act as %s", who.name, claimed)
	}
	return named(claimed)
}

func tokenOf(r *http.Request) string {
	if text := r.Header.Get("X-SLURM-USER-TOKEN"); text != "" {
		return text
	}
	if scheme, text, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return text
	}
	return ""
}

// bearer reads the key anew, so that removing it revokes every token at once.
func (s *server) bearer(text string) (*account, error) {
	key, err := token.KeyOf(s.spool)
	if err != nil {
		s.log.Print(err)
		return nil, errors.New("the server cannot read its key")
	}
	name, err := key.Verify(text, time.Now())
	if err != nil || !s.shared {
		return &account{}, err
	}
	return named(name)
}

// named does not take a name of digits for an id, as getent would.
func named(name string) (*account, error) {
	who, err := lookUp(name, user.Lookup)
	if err == nil && who.name != name {
		return nil, fmt.Errorf("there is no user %s", name)
	}
	return who, err
}

// lookUp asks getent about the users of LDAP and the like, whom a static binary does not know.
func lookUp(key string, inFile func(string) (*user.User, error)) (*account, error) {
	entry, err := inFile(key)
	if err != nil {
		line, _ := exec.Command("getent", "passwd", "--", key).Output() // no output is no entry
		f := strings.Split(string(line), ":")
		if len(f) != 7 {
			return nil, fmt.Errorf("there is no user %s", key)
		}
		entry = &user.User{Username: f[0], Uid: f[2], Gid: f[3], HomeDir: f[5]}
	}
	uid, uidErr := strconv.ParseUint(entry.Uid, 10, 32)
	gid, gidErr := strconv.ParseUint(entry.Gid, 10, 32)
	return &account{entry.Username, entry.HomeDir, uint32(uid), uint32(gid)}, errors.Join(uidErr, gidErr)
}
