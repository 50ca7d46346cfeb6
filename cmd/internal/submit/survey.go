package submit

import (
	"os"

	"sloop/compat/sitepath"
	"sloop/spool/layout"
	"sloop/spool/site"
	"sloop/spool/wire"
)

// survey adds to a job the site's paths that it will need.
func survey(spool layout.Spool, submission *wire.Submission) {
	s := site.Survey{Environment: os.Environ(), Strict: wire.IsStrict(os.Getenv(wire.StrictVariable))}
	if _, inside := spool.Enclosing(); inside {
		s.Inherited = sitepath.ParseMaps(os.Getenv(site.MapsVariable))
	}
	var script []byte
	if payload := submission.Payload; payload != nil {
		script, s.Environment = payload.Script, append(payload.Environment.Entries(), "USER="+os.Getenv("USER"))
	}
	s.Complete(&submission.Components[0], script)
}
