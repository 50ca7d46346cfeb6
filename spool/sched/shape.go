package sched

import (
	"cmp"
	"hash/maphash"
	"math/bits"
	"reflect"
	"slices"

	"sloop/compat/job"
)

// The jobs of a class have one shape. When a few of them do not fit, a pass takes it
// that the rest do not either, so a shape must hold all that decides whether a job fits.

// shapeOf hashes the whole of j's request, but for the parts that are known not to
// count. A field that is added to the request therefore counts until it is listed here.
// Memory and time count only by their order of magnitude, as tools compute them afresh
// for every job.
func shapeOf(seed maphash.Seed, j *job.Job) uint64 {
	r := j.Request
	// These are the same throughout the group.
	r.Partitions, r.Account, r.QOS, r.Reservation = nil, "", "", ""
	// These say when the job joins the queue, and where in it.
	r.Begin, r.Deadline, r.Dependency, r.Array, r.StartHeld, r.Nice, r.FixedPriority = 0, 0, nil, nil, false, 0, 0
	// These say what it runs.
	r.Name, r.Comment, r.MailUser, r.Command, r.Arguments, r.Container, r.Site = "", "", "", "", nil, nil, nil
	r.WorkDir, r.SubmitDir, r.Stdin, r.Stdout, r.Stderr = "", "", "", "", ""
	r.SubmitLine, r.SubmitHost, r.SubmitSession = "", "", 0

	asked := amountsOf(j)
	r.Memory, r.TimeLimit, r.TimeMin = job.Megabytes(bits.Len64(uint64(asked.memory))), job.Minutes(bits.Len32(uint32(asked.time))), 0

	var h maphash.Hash
	h.SetSeed(seed)
	maphash.WriteComparable(&h, j.HetSize)
	hashValue(&h, reflect.ValueOf(&r).Elem())
	return h.Sum64()
}

// hashValue adds plain data of any type to a hash.
func hashValue(h *maphash.Hash, v reflect.Value) {
	switch kind := v.Kind(); {
	case v.CanInt():
		maphash.WriteComparable(h, v.Int())
	case v.CanUint():
		maphash.WriteComparable(h, v.Uint())
	case v.CanFloat():
		maphash.WriteComparable(h, v.Float())
	case kind == reflect.Bool:
		maphash.WriteComparable(h, v.Bool())
	case kind == reflect.String:
		maphash.WriteComparable(h, v.String())
	case kind == reflect.Pointer && !v.IsNil():
		hashValue(h, v.Elem())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() {
				maphash.WriteComparable(h, i)
				hashValue(h, field)
			}
		}
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range v.Len() {
			hashValue(h, v.Index(i))
		}
	case kind == reflect.Map:
		var sum uint64 // which is the same in any order
		for key, value := range v.Seq2() {
			var entry maphash.Hash
			entry.SetSeed(h.Seed())
			hashValue(&entry, key)
			hashValue(&entry, value)
			sum += entry.Sum64()
		}
		maphash.WriteComparable(h, sum)
	}
}

// amounts are the parts of a request in which the jobs of a class may differ.
type amounts struct {
	memory job.Megabytes
	time   job.Minutes
}

func amountsOf(j *job.Job) amounts { return amounts{j.Memory, cmp.Or(j.TimeMin, j.TimeLimit)} }

func (a amounts) lowerTo(j *job.Job) amounts {
	asked := amountsOf(j)
	return amounts{min(a.memory, asked.memory), min(a.time, asked.time)}
}

// smallerMayFit reports whether a job with the least memory and time of its class
// would fit, where the one that was tried does not.
func (p *pass) smallerMayFit(tried *branch) bool {
	class := tried.above
	if fits := p.fitsWith(tried.first, class.least); !fits || !class.leastLeft {
		return fits
	}
	class.leastLeft = false
	class.least = amountsOf(tried.first)
	for _, other := range class.below {
		class.least = class.least.lowerTo(other.first)
	}
	return p.fitsWith(tried.first, class.least)
}

func (p *pass) fitsWith(j *job.Job, less amounts) bool {
	if less == amountsOf(j) {
		return false
	}
	smaller := j.Clone()
	smaller.Memory, smaller.TimeLimit, smaller.TimeMin = less.memory, less.time, 0
	return slices.ContainsFunc(p.requests(smaller), func(r *request) bool { return p.barrier(r).reason == "" && p.fitNow(r) != nil })
}
