package codec

import (
	"strings"
	"unicode/utf8"
)

// A byte that is not UTF-8 is written as the rune escapeBase+byte, in the last
// private-use plane. A real rune in that range is written as its four bytes.
const (
	escapeBase  = 0x10ff00
	escapeFirst = escapeBase + 0x80
	escapeLast  = escapeBase + 0xff
	// escapePrefix begins the UTF-8 of every such rune.
	escapePrefix = "\xf4\x8f"
)

func escape(text string) string {
	if utf8.ValidString(text) && !strings.Contains(text, escapePrefix) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 || r >= escapeFirst && r <= escapeLast {
			r, size = escapeBase+rune(text[0]), 1
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String()
}

func unescape(text string) string {
	if !strings.Contains(text, escapePrefix) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if r >= escapeFirst && r <= escapeLast {
			out.WriteByte(byte(r - escapeBase))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
