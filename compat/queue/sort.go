package queue

import (
	"math/rand/v2"
	"slices"

	"sloop/compat/report"
)

// fewRows is the most that are not worth dividing before they are sorted.
const fewRows = 12

// sortRows sorts as compare orders. A queue has few partitions, states and
// priorities, so it divides the rows by one key at a time, and keeps their order
// within each part. Rows that come by id then cost a few passes, and not the
// n log n comparisons of every key. The spare rows are as many, and overwritten.
func sortRows(rows, spare []Row, keys report.Order[Row]) {
	order := func(a, b Row) int { return compare(keys, a, b) }
	if len(rows) <= fewRows || len(keys) == 0 || bendsLaterKeys(keys[0]) {
		slices.SortFunc(rows, order)
	} else if !slices.IsSortedFunc(rows, order) {
		before, same, after := divide(rows, spare, keys[0])
		sortRows(before, spare, keys)
		sortRows(same, spare, keys[1:])
		sortRows(after, spare, keys)
	}
}

// divide arranges rows, stably, around the key of one that is picked at random.
func divide(rows, spare []Row, key report.Key[Row]) (before, same, after []Row) {
	pivot, sign := rows[rand.N(len(rows))], 1
	if key.Descending {
		sign = -1
	}
	before, same, back := rows[:0], spare[:0], len(spare)
	for _, row := range rows {
		switch order := sign * key.Field.Compare(row, pivot); {
		case order < 0:
			before = append(before, row)
		case order == 0:
			same = append(same, row)
		default:
			back--
			spare[back] = row
		}
	}
	slices.Reverse(spare[back:])
	end := len(before) + copy(rows[len(before):], same)
	copy(rows[end:], spare[back:])
	return before, rows[len(before):end], rows[end:]
}

// bendsLaterKeys reports whether compare treats the key's missing values apart.
func bendsLaterKeys(key report.Key[Row]) bool {
	return key.Field.Letter == 'S' || key.Field.Letter == 'N'
}
