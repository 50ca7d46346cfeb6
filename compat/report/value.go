package report

import (
	"cmp"
	"strconv"
)

// Text makes the Value of a field that is a string.
func Text[Row any](get func(Row) string) func([]byte, Row) []byte {
	return func(b []byte, row Row) []byte { return append(b, get(row)...) }
}

// Integer is any whole number that a field may show.
type Integer interface {
	~int | ~int32 | ~int64 | ~uint16 | ~uint32
}

// Number makes the Value of a field that is a whole number.
func Number[Row any, N Integer](get func(Row) N) func([]byte, Row) []byte {
	return func(b []byte, row Row) []byte { return AppendNumber(b, get(row)) }
}

// AppendNumber appends n in decimal.
func AppendNumber[N Integer](b []byte, n N) []byte { return strconv.AppendInt(b, int64(n), 10) }

// Fixed makes the Value of a field that always shows the same text.
func Fixed[Row any](text string) func([]byte, Row) []byte {
	return func(b []byte, _ Row) []byte { return append(b, text...) }
}

// By makes the Compare of a field that sorts by a key.
func By[Row any, Key cmp.Ordered](key func(Row) Key) func(a, b Row) int {
	return func(a, b Row) int { return cmp.Compare(key(a), key(b)) }
}
