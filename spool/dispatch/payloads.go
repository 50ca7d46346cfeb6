package dispatch

import (
	"sloop/compat/job"
)

// storedPayload is one that the journal holds under id.
type storedPayload struct {
	id    job.ID
	owner job.UID
	*job.Payload
}

// payload reads the script and environment of a live job.
func (d *Dispatcher) payload(id job.ID) (*job.Payload, error) {
	if d.lastPayload.id == id {
		return d.lastPayload.Payload, nil
	}
	return d.store.Payload(id)
}

// storedAs returns the id under which an equal payload of the same user is
// stored already, or else fresh.
func (d *Dispatcher) storedAs(payload *job.Payload, owner job.UID, fresh job.ID) job.ID {
	if last := d.lastPayload; d.payloadUsers[last.id] > 0 && last.owner == owner && last.Equal(payload) {
		return last.id
	}
	return fresh
}
