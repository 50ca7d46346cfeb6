package job

import "strings"

const sluidDigits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

// Serial numbers one attempt at a job, as Slurm's database does.
func Serial(id ID, restarts int) int64 { return 1<<62 | int64(restarts)<<32 | int64(id) }

// SLUID is Slurm's spelling of an attempt's Serial.
func SLUID(id ID, restarts int) string { return spellSerial(Serial(id, restarts)) }

func spellSerial(serial int64) string {
	number, text := uint64(serial), []byte("s0000000000000")
	for i := len(text) - 1; i > 0; i-- {
		text[i], number = sluidDigits[number%32], number/32
	}
	return string(text)
}

// ParseSLUID names the one attempt that a SLUID belongs to.
func ParseSLUID(text string) (ref Ref, ok bool) {
	digits, ok := strings.CutPrefix(text, "s")
	for _, digit := range strings.ToUpper(digits) {
		value := strings.IndexRune(sluidDigits, digit)
		ref.Serial, ok = ref.Serial<<5|int64(value), ok && value >= 0
	}
	ref.ID, ref.Exact = ID(ref.Serial), true
	return ref, ok && len(digits) == 13 && ref.ID != 0
}
