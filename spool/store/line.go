package store

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"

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
