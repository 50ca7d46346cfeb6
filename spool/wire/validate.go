package wire

import (
	"errors"
	"fmt"

	"sloop/compat/job"
)

// The dispatcher checks each request that has a Validate method, since any
// program may connect, and not only our commands.

// Limits on one request.
const (
	maxComponents  = 128
	maxScriptBytes = 4 << 20
	maxTokenBytes  = 32
)

// Validate rejects what no command would send.
func (h *Header) Validate() error {
	if len(h.Token) > maxTokenBytes {
		return errors.New("the token is too long")
	}
	return nil
}

// Validate rejects what no command would send.
func (s *Submission) Validate() error {
	if len(s.Components) == 0 || len(s.Components) > maxComponents {
		return fmt.Errorf("a job has from 1 to %d components", maxComponents)
	}
	if s.Payload != nil && len(s.Payload.Script) > maxScriptBytes {
		return job.Code("Job script too large")
	}
	if len(s.Adaptations) > maxComponents {
		return errors.New("too many adaptations")
	}
	for i := range s.Components {
		request := &s.Components[i]
		if (request.Kind == job.Batch) != (s.Payload != nil) {
			return errors.New("a batch job has a script, and no other job has")
		}
		if err := request.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// Validate rejects what no command would send.
func (a *Action) Validate() error { return validateRefs(a.Targets) }

// Validate rejects what no command would send.
func (c *Change) Validate() error { return validateRefs(c.Targets) }

// Validate rejects what no command would send.
func (f *JobFilter) Validate() error { return validateRefs(f.Refs) }

// Validate rejects what no command would send.
func (f *HistoryFilter) Validate() error { return validateRefs(f.Refs) }

func validateRefs(refs []job.Ref) error {
	for i := range refs {
		if err := refs[i].Validate(); err != nil {
			return err
		}
	}
	return nil
}
