package report

import (
	"bytes"
	"strconv"
)

// scientific returns c with an exponent on each decimal fraction that is too wide for
// it, on a field of its own.
func (c Column[Row]) scientific() Column[Row] {
	const exponentWidth, usualPlaces = len("0.e+00"), 6
	field, plain := *c.Field, c.Field.Value
	field.Value = func(b []byte, row Row) []byte {
		start := len(b)
		b = plain(b, row)
		fraction, err := strconv.ParseFloat(string(b[start:]), 64)
		if err != nil || len(b)-start <= c.Width || !bytes.ContainsRune(b[start:], '.') {
			return b
		}
		places := c.Width - exponentWidth
		if places < 0 {
			places = usualPlaces
		}
		return strconv.AppendFloat(b[:start], fraction, 'e', min(places, usualPlaces), 64)
	}
	c.Field = &field
	return c
}

// SpillNumbers lets the numbers of an aligned Grid run over their columns, where
// isNumber accepts the field, as sacctmgr and sshare do.
func (g *Grid[Row]) SpillNumbers(isNumber func(name string) bool) {
	for i, c := range g.Columns {
		if g.Parsable == Aligned && isNumber(c.Field.Name) {
			g.Columns[i] = c.scientific()
			g.Columns[i].Field.Fit = Spill
		}
	}
}
