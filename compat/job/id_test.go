package job

import "testing"

func TestParseRef(t *testing.T) {
	for text, want := range map[string]string{
		"12": "12", "12_3": "12_3", "12_[3]": "12_3", "12_*": "12", "12_[4,1-3%2]": "12_[1-4]",
		"12_[1-5:2]": "12_[1,3,5]", "12+1": "12+1", "12.0": "12.0", "12_3.batch": "12_3.batch",
		"": "", "0": "", "x": "", "12_": "", "12_[2-1]": "", "12_[1": "", "12+": "", "12.x": "",
		"12_[0-4294967295]": "", "4294967296": "",
	} {
		ref, err := ParseRef(text)
		if (err != nil) != (want == "") || err == nil && ref.String() != want {
			t.Errorf("ParseRef(%q) = %v, %v; want %q", text, ref, err, want)
		}
	}
}

func FuzzParseRef(f *testing.F) {
	for _, seed := range []string{"12", "12_[1-9:2,4]", "12+1.0", "3_4.batch"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ref, err := ParseRef(text)
		if err != nil {
			return
		}
		if again, err := ParseRef(ref.String()); err != nil || again.String() != ref.String() {
			t.Errorf("%q prints as %q, which reads as %q (%v)", text, ref, again, err)
		}
	})
}
