package wire

import (
	"math"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"sloop/compat/job"
)

// Powers is what a process has from whoever started it, and cannot get back once
// it has lost it. A personal dispatcher can give a job no more than its own, so it
// makes way for a command that has more.
type Powers struct {
	Nice int
	// Ceilings are the hard limits of Resources, in that order.
	Ceilings []uint64
	// Handicaps are the other things that it has given up.
	Handicaps job.Handicaps
	// View tells one mount namespace from another. A container's command must not
	// take the queue into its container.
	View uint64

	// The groups are the kernel's word, as a user namespace may number them otherwise.
	gid    job.GID
	groups []job.GID
}

// ownPowers leaves out the groups.
func ownPowers() *Powers {
	p := &Powers{Nice: Niceness(), Handicaps: ownHandicaps(), View: mountNamespace()}
	for _, known := range Resources {
		var limit syscall.Rlimit
		_ = syscall.Getrlimit(known.Number, &limit) // every system has these
		p.Ceilings = append(p.Ceilings, limit.Max)
	}
	return p
}

// OwnPowers returns those of this process.
func OwnPowers() *Powers {
	p := ownPowers()
	p.gid = job.GID(syscall.Getegid())
	groups, _ := syscall.Getgroups() // it fails only for want of room, which it has made
	for _, group := range groups {
		p.groups = append(p.groups, job.GID(group))
	}
	return p
}

// PeerPowers returns those of the command that sent header, or nil if it claims none.
func (c *Conn) PeerPowers(header *Header) *Powers {
	if header.Powers == nil || len(header.Powers.Ceilings) != len(Resources) {
		return nil
	}
	p := *header.Powers
	raw, err := c.SyscallConn()
	if err != nil {
		return nil
	}
	var peer Peer
	controlErr := raw.Control(func(fd uintptr) {
		peer, err = peerOf(int(fd))
		p.gid, p.groups = peer.GID, peerGroups(int(fd))
	})
	if controlErr != nil || err != nil {
		return nil
	}
	return &p
}

// covers reports whether p has all that other has.
func (p *Powers) covers(other *Powers) bool {
	for i, ceiling := range other.Ceilings {
		if ceiling > p.Ceilings[i] {
			return false
		}
	}
	lacks := func(group job.GID) bool { return group != p.gid && !slices.Contains(p.groups, group) }
	return p.Nice <= other.Nice && p.Handicaps&^other.Handicaps == 0 && !lacks(other.gid) && !slices.ContainsFunc(other.groups, lacks)
}

// YieldsTo reports whether a dispatcher with p should make way for a command with
// other, which may be nil. Where each has something that the other lacks, it does so
// only if it can trade: the command brings a job, and no other job is waiting.
func (p *Powers) YieldsTo(other *Powers, trade bool) bool {
	switch {
	case other == nil || other.View != p.View:
		return false
	case trade:
		return !p.covers(other) || p.gid != other.gid
	}
	return !p.covers(other) && other.covers(p) && p.gid == other.gid
}

// Stamp notes in a payload that its submitter had p.
func (p *Powers) Stamp(payload *job.Payload) {
	payload.FreeOf, payload.Ceilings = job.AllHandicaps&^p.Handicaps, p.Ceilings
}

// Lacking names what a job was submitted with, and p cannot give: a limit that
// would end it, or an ordinary priority and privileges. It returns "" if there is nothing.
func (p *Powers) Lacking(payload *job.Payload) string {
	if p.Nice > max(payload.Nice, 0) {
		return "an ordinary priority"
	}
	if p.Handicaps&payload.FreeOf != 0 {
		return "freedom from chrt, ionice or setpriv"
	}
	for i, known := range Resources {
		// A script may raise a limit as far as its submitter could have.
		var wanted uint64
		if i < len(payload.Ceilings) {
			wanted = payload.Ceilings[i]
		} else if at := slices.IndexFunc(payload.Limits, func(l job.Rlimit) bool { return l.Resource == known.Number }); at >= 0 {
			wanted = payload.Limits[at].Soft
		}
		if min(wanted, known.enough) > p.Ceilings[i] {
			return "a higher RLIMIT_" + known.Name
		}
	}
	return ""
}

// Resource is a kind of limit that a job inherits.
type Resource struct {
	// Name is as --propagate spells it.
	Name   string
	Number int
	// enough is the most that a job waits for. Logins differ above it, and few programs mind.
	enough uint64
}

// Resources lists them. The order is stored, in a payload's Ceilings.
var Resources = [...]Resource{
	{"AS", unix.RLIMIT_AS, math.MaxUint64}, {"CORE", unix.RLIMIT_CORE, 0}, {"CPU", unix.RLIMIT_CPU, math.MaxUint64},
	{"DATA", unix.RLIMIT_DATA, math.MaxUint64}, {"FSIZE", unix.RLIMIT_FSIZE, math.MaxUint64}, {"MEMLOCK", unix.RLIMIT_MEMLOCK, 0},
	{"NOFILE", unix.RLIMIT_NOFILE, 4096}, {"NPROC", unix.RLIMIT_NPROC, 1024}, {"RSS", unix.RLIMIT_RSS, 0},
	{"STACK", unix.RLIMIT_STACK, math.MaxUint64},
}
