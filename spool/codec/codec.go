// Package codec owns the JSON in which messages travel and records are stored.
//
// Unlike plain JSON it keeps strings byte for byte: paths, job names and
// arguments need not be UTF-8.
package codec

import (
	"bytes"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/segmentio/encoding/json"
)

// A byte that is not UTF-8 is written as the rune escapeBase+byte, in the last
// private-use plane. A real rune in that range is written as its four bytes.
const (
	escapeBase  = 0x10ff00
	escapeFirst = escapeBase + 0x80
	escapeLast  = escapeBase + 0xff
	// escapePrefix begins the UTF-8 of every such rune.
	escapePrefix = "\xf4\x8f"
	// replacement is what the JSON encoder writes for a byte that is not UTF-8.
	replacement = `\ufffd`
)

// Append appends the encoding of *value to buffer. It holds no newline.
func Append[T any](buffer []byte, value *T) ([]byte, error) {
	encoded, err := json.Append(buffer, value, 0)
	added := encoded[min(len(buffer), len(encoded)):]
	if err != nil || !bytes.Contains(added, []byte(replacement)) && !bytes.Contains(added, []byte(escapePrefix)) {
		return encoded, err
	}
	return json.Append(buffer, mapStrings(reflect.ValueOf(value), escape).Interface(), 0)
}

// Decode fills *value from data, which it does not keep.
func Decode[T any](data []byte, value *T) error { return decode(data, value, 0) }

// DecodeShared is a faster Decode whose result points into data, which must
// never change afterwards.
func DecodeShared[T any](data []byte, value *T) error {
	return decode(data, value, json.DontCopyString)
}

func decode[T any](data []byte, value *T, flags json.ParseFlags) error {
	if _, err := json.Parse(data, value, flags|json.DontMatchCaseInsensitiveStructFields); err != nil {
		return err
	}
	if bytes.Contains(data, []byte(escapePrefix)) {
		target := reflect.ValueOf(value).Elem()
		target.Set(mapStrings(target, unescape))
	}
	return nil
}

func escape(text string) string {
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

// mapStrings returns a deep copy of v with change applied to each string.
func mapStrings(v reflect.Value, change func(string) string) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	if v.IsZero() {
		return out
	}
	switch v.Kind() {
	case reflect.String:
		out.SetString(change(v.String()))
	case reflect.Pointer:
		out.Set(mapStrings(v.Elem(), change).Addr())
	case reflect.Struct:
		for i := range v.NumField() {
			if out.Field(i).CanSet() {
				out.Field(i).Set(mapStrings(v.Field(i), change))
			}
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			break
		}
		out.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			out.Index(i).Set(mapStrings(v.Index(i), change))
		}
	case reflect.Map:
		out.Set(reflect.MakeMap(v.Type()))
		for key, element := range v.Seq2() {
			out.SetMapIndex(mapStrings(key, change), mapStrings(element, change))
		}
	}
	return out
}
