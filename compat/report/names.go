package report

import (
	"bufio"
)

// WriteNames lists names in columns of a width, as --helpformat does.
func WriteNames(out *bufio.Writer, names []string, width, perLine int, gap string) {
	column := Column[string]{Width: width}
	for i, name := range names {
		switch {
		case i%perLine != 0:
			out.WriteString(gap)
		case i > 0:
			out.WriteByte('\n')
		}
		out.Write(column.justify(append(out.AvailableBuffer(), name...), 0))
	}
	out.WriteByte('\n')
}
