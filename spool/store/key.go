package store

import (
	"cmp"
	"math"
	"strconv"

	"sloop/compat/job"
)

// key stands in plain digits ahead of a job in history, so that a query sorts
// and skips lines without decoding them.
type key struct {
	family job.ID
	// place is the array index or the component.
	place    uint32
	id       job.ID
	restarts int
	uid      job.UID
	submit   job.Time
	end      job.Time
}

func keyOf(j *job.Job) key {
	k := key{family: j.Family(), id: j.ID, restarts: j.Restarts, uid: j.UID, submit: j.SubmitTime}
	if j.Over() {
		k.end = j.EndTime
	}
	if index, ok := j.ArrayTask(); ok {
		k.place = index
	} else if j.Unsplit {
		k.place = math.MaxUint32
	} else if j.HetID != 0 {
		k.place = uint32(j.HetOffset())
	}
	return k
}

func (k key) compare(other key) int {
	if k.family != other.family {
		return cmp.Compare(k.family, other.family)
	}
	return cmp.Or(cmp.Compare(k.place, other.place), cmp.Compare(k.id, other.id), cmp.Compare(k.restarts, other.restarts))
}

func (k key) append(text []byte) []byte {
	for _, n := range [...]int64{int64(k.family), int64(k.place), int64(k.id), int64(k.restarts), int64(k.uid), int64(k.submit), int64(k.end)} {
		text = append(strconv.AppendInt(text, max(n, 0), 10), ' ')
	}
	return text
}

// parseKey splits what follows a line's checksum.
func parseKey(text []byte) (k key, value []byte, ok bool) {
	var numbers [7]int64
	field := 0
	for i, c := range text {
		switch {
		case c >= '0' && c <= '9':
			numbers[field] = numbers[field]*10 + int64(c-'0')
		case c != ' ':
			return k, nil, false
		case field < len(numbers)-1:
			field++
		default:
			return key{
				job.ID(numbers[0]), uint32(numbers[1]), job.ID(numbers[2]), int(numbers[3]),
				job.UID(numbers[4]), job.Time(numbers[5]), job.Time(numbers[6]),
			}, text[i+1:], true
		}
	}
	return k, nil, false
}
