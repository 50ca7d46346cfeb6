package submit

import (
	"errors"
	"os"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/profile"
	"sloop/compat/option"
)

// AdoptProfile finds the profile of a script, which is "" where there is no file, and gives its
// variables to this process and to caller. It returns nil if there is none, or it is another user's.
func AdoptProfile(c *cli.Call, caller *option.Caller, script string) (*profile.Profile, error) {
	p, err := profile.For(script)
	if ignored, ok := errors.AsType[*profile.Ignored](err); ok {
		Note(c, ignored.Error())
		return nil, nil
	}
	if p == nil {
		return nil, err
	}
	for _, entry := range p.Entries() {
		name, value, _ := strings.Cut(entry, "=")
		if err := os.Setenv(name, value); err != nil {
			return nil, err
		}
	}
	caller.Environment = os.Environ()
	return p, nil
}

// GiveProfile has a profile, which may be nil, go with the components of a job.
func GiveProfile(p *profile.Profile, components []*option.Options) {
	if p == nil {
		return
	}
	for _, o := range components {
		o.Site = new(p.Site)
	}
}
