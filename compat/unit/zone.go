package unit

import (
	"strings"
	"time"
)

// Zone is a time zone in the format of /etc/localtime (RFC 8536), in which it
// can be handed to another process. One that is empty or damaged is UTC.
type Zone []byte

// ZoneOfRule makes the zone that a POSIX rule such as "EST5" describes.
func ZoneOfRule(rule string) Zone {
	// A header and data that hold no transitions, and one type of time: UTC.
	block := "TZif2" + strings.Repeat("\x00", 15+4*4) + "\x00\x00\x00\x01\x00\x00\x00\x04" +
		"\x00\x00\x00\x00\x00\x00UTC\x00"
	return Zone(block + block + "\n" + rule + "\n")
}

// Location parses z.
func (z Zone) Location() *time.Location {
	location, err := time.LoadLocationFromTZData("Local", z)
	if err != nil {
		return time.UTC
	}
	return location
}
