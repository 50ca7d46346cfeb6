package pmix

import (
	"bytes"
	"encoding/binary"
	"io"
)

// linkage is what a program tells the dynamic linker.
type linkage struct {
	libraries []string
	// runPaths are lists of directories, between colons.
	runPaths []string
}

// The parts of 64-bit ELF that lead to the linkage. Package debug/elf knows
// them too, but its initialisation would slow every command of this binary.
const (
	elfMagic = "\x7fELF\x02"

	headerBytes, segmentsAt, segmentCountAt                 = 64, 32, 56
	segmentBytes, offsetAt, addressAt, sizeAt               = 56, 8, 16, 32
	loadSegment, dynamicSegment                             = 1, 2
	entryBytes, tagNeeded, tagStrings, tagRPath, tagRunPath = 16, 1, 5, 15, 29

	// pieceBytes bounds each table and string that is read.
	pieceBytes = 4096
)

// readLinkage returns none for a file that is no dynamic program of this machine.
func readLinkage(file io.ReaderAt) (found linkage) {
	order := binary.NativeEndian
	piece := func(offset, size uint64) []byte {
		buffer := make([]byte, min(size, pieceBytes))
		n, _ := file.ReadAt(buffer, int64(offset)) // a short piece names less
		return buffer[:n]
	}
	header := piece(0, headerBytes)
	if len(header) < headerBytes || !bytes.HasPrefix(header, []byte(elfMagic)) {
		return found
	}
	type segment struct{ offset, address, size uint64 }
	var loads []segment
	var entries []byte
	table := piece(order.Uint64(header[segmentsAt:]), segmentBytes*uint64(order.Uint16(header[segmentCountAt:])))
	for ; len(table) >= segmentBytes; table = table[segmentBytes:] {
		s := segment{order.Uint64(table[offsetAt:]), order.Uint64(table[addressAt:]), order.Uint64(table[sizeAt:])}
		switch order.Uint32(table) {
		case loadSegment:
			loads = append(loads, s)
		case dynamicSegment:
			entries = piece(s.offset, s.size)
		}
	}
	values := map[uint64][]uint64{}
	for ; len(entries) >= entryBytes; entries = entries[entryBytes:] {
		tag := order.Uint64(entries)
		values[tag] = append(values[tag], order.Uint64(entries[entryBytes/2:]))
	}
	texts := func(tag uint64) (texts []string) {
		for _, s := range loads {
			if len(values[tagStrings]) == 0 || values[tagStrings][0]-s.address >= s.size {
				continue
			}
			for _, at := range values[tag] {
				text, _, _ := bytes.Cut(piece(s.offset+values[tagStrings][0]-s.address+at, pieceBytes), []byte{0})
				texts = append(texts, string(text))
			}
		}
		return texts
	}
	return linkage{texts(tagNeeded), append(texts(tagRunPath), texts(tagRPath)...)}
}
