package dispatch

import (
	"cmp"
	"errors"
	"os/exec"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/spool/layout"
	"sloop/spool/wire"
)

// token has the other binary sign, as this one holds no cryptography.
func (d *dispatcher) token(c *caller, request *wire.TokenRequest) (*wire.SignedToken, error) {
	own := d.identify(c).User
	user := cmp.Or(request.User, own)
	if user != own && !c.Admin {
		return nil, job.ErrInvalidUser
	}
	path, err := layout.Sibling(layout.NetBinary)
	if err != nil {
		return nil, err
	}
	var complaint strings.Builder
	signer := &exec.Cmd{Path: path, Args: []string{wire.SignerName, string(d.spool), user, strconv.Itoa(int(request.Seconds))}, Stderr: &complaint}
	text, err := signer.Output()
	if err != nil {
		return nil, errors.New(cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return &wire.SignedToken{Text: string(text)}, nil
}
