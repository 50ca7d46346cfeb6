package report_test

import (
	"bufio"
	"slices"
	"strings"
	"testing"

	"sloop/compat/report"
)

type pet struct {
	name string
	age  int
}

func table() report.Table[pet] {
	name, age := func(p pet) string { return p.name }, func(p pet) int { return p.age }
	return report.Table[pet]{
		{Name: "Name", Letter: 'n', Header: "NAME", Width: -6, Value: report.Text(name), Compare: report.By(name)},
		{Name: "Age", Letter: 'a', Width: 3, Fit: report.Spill, Value: report.Number(age), Compare: report.By(age)},
		{Name: "Owner", Letter: 'o', Width: 6, Fit: report.Blot, Value: report.Fixed[pet](report.Null)},
	}
}

type printer interface {
	WriteHeader(*bufio.Writer)
	WriteRow(*bufio.Writer, pet) error
}

func render(t *testing.T, p printer) string {
	t.Helper()
	var text strings.Builder
	out := bufio.NewWriterSize(&text, 16)
	p.WriteHeader(out)
	if err := p.WriteRow(out, pet{"Tortoise", 1234}); err != nil {
		t.Fatal(err)
	}
	out.Flush()
	return text.String()
}

func TestLetters(t *testing.T) {
	for format, want := range map[string]string{
		"<%n|%.10n|%3n>": "<NAME|      NAME|NAM>\n<Tortoise|  Tortoise|Tor>\n",
		"%%a":            "Age\n1234\n",
		"%.2a %2a":       "Ag Ag\n1234 12\n",
		"%4o|%.4o":       "Owne|Owne\n    |(nul\n",
		"%5x %a":         "%5x Age\n%5x 1234\n",
		"%#n|":           "NAME    |\nTortoise|\n",
		"%ALL":           "Age|NAME|Owner|\n1234|Tortoise|(null)|\n",
	} {
		template, _ := table().ParseLetters(format, report.AutoWidths)
		template.Measure([]pet{{name: "Tortoise"}})
		if got := render(t, template); got != want {
			t.Errorf("%q gives %q, want %q", format, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	template, unknown := table().ParseNames("name:.9 ,nam:5|,,AGE:,Age", report.FixedWidths)
	want := "     NAME |AgeAge                 \n Tortoise |12341234                \n"
	if got := render(t, template); got != want || !slices.Equal(unknown, []string{"nam"}) {
		t.Errorf("got %q and unknown %q, want %q and nam", got, unknown, want)
	}
}

func TestGrid(t *testing.T) {
	columns, err := table().ParseColumns("n, age,o%2,")
	if err != nil {
		t.Fatal(err)
	}
	for style, want := range map[report.Style]string{
		{}:                            "NAME   Age Ow \n------ --- -- \nTorto+ 1234 (n \n",
		{Parsable: report.Terminated}: "NAME|Age|Owner|\nTortoise|1234|(null)|\n",
		{Parsable: report.Separated, Delimiter: "::", NoHeader: true}: "Tortoise::1234::(null)\n",
	} {
		if got := render(t, &report.Grid[pet]{Columns: columns, Style: style}); got != want {
			t.Errorf("%+v gives %q, want %q", style, got, want)
		}
	}
	if _, err := table().ParseColumns("Ages%4"); err == nil || err.Error() != `Invalid field requested: "Ages"` {
		t.Errorf("an unknown name gives %v", err)
	}
}

func TestOrder(t *testing.T) {
	pets := []pet{{"b", 1}, {"a", 1}, {"c", 2}}
	order, unknown := table().ParseOrder("-a,o,+n")
	slices.SortFunc(pets, order.Compare)
	if want := []pet{{"c", 2}, {"a", 1}, {"b", 1}}; !slices.Equal(pets, want) || !slices.Equal(unknown, []string{"o"}) {
		t.Errorf("got %v and unknown %q, want %v and o", pets, unknown, want)
	}
}

// FuzzFormats checks that any text is a format whose widths are within bounds,
// and that an aligned Grid's rule is as long as its header.
func FuzzFormats(f *testing.F) {
	for _, seed := range []string{"%.10n %a", "%", "%.", "%99999999999999999999n", "name:-3x,age:#", "all%-0", "n%+5,%2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, format string) {
		letters, _ := table().ParseLetters(format, report.AutoWidths)
		names, _ := table().ParseNames(format, report.AutoWidths)
		columns, _ := table().ParseColumns(format)
		for _, column := range slices.Concat(letters.Columns, names.Columns, columns) {
			if column.Width < 0 || column.Width > report.MaxWidth {
				t.Fatalf("a width of %d", column.Width)
			}
		}
		render(t, letters)
		render(t, names)
		if lines := strings.Split(render(t, &report.Grid[pet]{Columns: columns}), "\n"); len(lines[0]) != len(lines[1]) {
			t.Fatalf("the rule %q does not fit %q", lines[1], lines[0])
		}
	})
}
