package store

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"strconv"

	"sloop/compat/job"
	"sloop/spool/codec"
)

// checksumBytes is the length of a line's checksum, with the blank after it.
const checksumBytes = 9

// appendLine appends "CHECKSUM KEYS VALUE\n", where keys is empty or ends in a blank.
func appendLine[T any](buffer, keys []byte, value *T) []byte {
	start := len(buffer)
	line := codec.Append(append(append(buffer, "00000000 "...), keys...), value)
	sum := checksum(line[start+checksumBytes:])
	copy(line[start:], sum[:])
	return append(line, '\n')
}

func checksum(text []byte) (digits [checksumBytes - 1]byte) {
	var sum [4]byte
	binary.BigEndian.PutUint32(sum[:], crc32.ChecksumIEEE(text))
	hex.Encode(digits[:], sum[:])
	return digits
}

// verified returns what follows the checksum of a line that is whole and unharmed.
func verified(line []byte) (text []byte, ok bool) {
	if len(line) <= checksumBytes || line[len(line)-1] != '\n' || line[checksumBytes-1] != ' ' {
		return nil, false
	}
	text = line[checksumBytes : len(line)-1]
	return text, checksum(text) == [checksumBytes - 1]byte(line)
}

// extent is where a line stands in its file.
type extent struct {
	offset int64
	length int
}

func (e extent) end() int64 { return e.offset + int64(e.length) }

func (e extent) read(file io.ReaderAt) ([]byte, error) {
	line := make([]byte, e.length)
	_, err := file.ReadAt(line, e.offset)
	return line, err
}

// eachLine visits the lines of a file, with their newlines. The last may lack
// one. A line's bytes are good only until visit returns.
func eachLine(file io.Reader, visit func(line []byte, at extent) error) error {
	reader := bufio.NewReaderSize(file, 64<<10)
	var long []byte
	for offset := int64(0); ; {
		line, err := reader.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			long = append(long, line...)
			continue
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(long) > 0 {
			line = append(long, line...)
			long = line[:0]
		}
		if len(line) == 0 {
			return nil
		}
		if err := visit(line, extent{offset, len(line)}); err != nil {
			return err
		}
		offset += int64(len(line))
	}
}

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

func (k key) text() []byte {
	var text []byte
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
