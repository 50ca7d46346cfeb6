package report

import "strings"

// Order is a list of sort keys, the most significant first.
type Order[Row any] []Key[Row]

// Key is one field to sort by.
type Key[Row any] struct {
	Field      *Field[Row]
	Descending bool
}

// ParseOrder reads keys such as "P,t,-p": letters, each of which a minus before
// it reverses. It leaves out, and lists in unknown, those that cannot be sorted by.
func (t Table[Row]) ParseOrder(keys string) (order Order[Row], unknown []string) {
	var seen [256]bool
	for i := range len(keys) {
		letter := keys[i]
		if strings.IndexByte(",+-", letter) >= 0 || seen[letter] {
			continue
		}
		seen[letter] = true
		field := t.ByLetter(letter)
		if field == nil || field.Compare == nil {
			unknown = append(unknown, keys[i:i+1])
			continue
		}
		order = append(order, Key[Row]{field, i > 0 && keys[i-1] == '-'})
	}
	return order, unknown
}

// Compare orders two rows by the first key in which they differ.
func (o Order[Row]) Compare(a, b Row) int {
	for _, key := range o {
		if order := key.Field.Compare(a, b); order != 0 {
			if key.Descending {
				return -order
			}
			return order
		}
	}
	return 0
}
