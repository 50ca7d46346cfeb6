package release

import "testing"

func TestVersionsAreReadAndWritten(t *testing.T) {
	for text, want := range map[string]string{
		"24.11": "24.11.0", " 22.05.8": "22.05.8", "25.5.1": "25.05.1", "26.05.0-0rc1": "26.05.0",
		"": "", "24": "", "24.12": "", "21.08": "", "24.11.5.1": "", "24.11.1000": "", "latest": "", "24.-11": "",
	} {
		if v, err := Parse(text); (err != nil) != (want == "") || err == nil && v.String() != want {
			t.Errorf("%q: got %v, %v; want %q", text, v, err, want)
		}
	}
}

func TestAnUnknownReleaseHasANearestOne(t *testing.T) {
	for text, want := range map[string]string{"20.11.9": "22.05.0", "23.11.4": "23.11.4", "24.08": "24.05.0", "27.05.1": "26.05.0"} {
		if v, _ := Read(text); v.Nearest().String() != want {
			t.Errorf("%s: got %v, want %s", text, v.Nearest(), want)
		}
	}
}

func TestNoVersionBehavesAsTheLatest(t *testing.T) {
	for trait := range Trait(len(traits)) {
		if traits[trait].first == 0 || Version(0).Has(trait) != Latest.Has(trait) {
			t.Errorf("trait %d", trait)
		}
	}
}

func TestAnOptionMayBeOneCommands(t *testing.T) {
	if !V2205.HasOption("srun", "resv-ports") || V2205.HasOption("sbatch", "resv-ports") || !V2205.HasOption("sbatch", "extra-node-info") ||
		!V2205.HasOption("srun", "wait") || (V2311+7).HasOption("srun", "segment") {
		t.Error("the table is misread")
	}
}

func TestDescribe(t *testing.T) {
	for want, some := range map[string][]Version{
		"26.05": {V2605}, "25.05 and later": {V2505, V2511, V2605}, "22.05 to 23.02, 26.05": {V2205, V2302, V2605},
	} {
		if got := Describe(some); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheWitnessesShowEveryTrait(t *testing.T) {
	for trait := range Trait(len(traits)) {
		shown := map[bool]bool{}
		for _, v := range Witnesses() {
			shown[v.Has(trait)] = true
		}
		if len(shown) != 2 {
			t.Errorf("trait %d", trait)
		}
	}
}
