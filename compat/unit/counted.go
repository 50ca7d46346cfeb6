package unit

import "strconv"

// Counted is a number and its noun, as in "1 GPU" and "2 GPUs".
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
