package option

import (
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// ErrInvalidLicense refuses licences that cannot be read.
const ErrInvalidLicense job.Code = "Invalid license specification"

// ParseLicenses reads a list of NAME[:COUNT], or alternatives set off by |. The counts of a repeated name add up.
func ParseLicenses(text string) ([]job.License, error) {
	var licenses []job.License
	index := map[string]int{}
	if strings.Contains(text, "|") && strings.ContainsAny(text, ",;") {
		return nil, job.Refuse(ErrInvalidLicense)
	}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' || r == '|' }) {
		name, number, counted := strings.Cut(strings.Replace(item, "=", ":", 1), ":")
		count, err := strconv.ParseUint(number, 10, 31)
		if !counted {
			count, err = 1, nil
		}
		if err != nil || name == "" || strings.ContainsAny(name, " \t") {
			return nil, job.Refuse(ErrInvalidLicense)
		}
		if _, known := index[name]; !known {
			index[name] = len(licenses)
			licenses = append(licenses, job.License{Name: name, Uncounted: !counted})
		}
		license := &licenses[index[name]]
		license.Count += int(count)
		license.Uncounted = license.Uncounted && license.Count == 1
	}
	return licenses, nil
}

func (o *Options) settleLicenses() (err error) {
	text := o.Text("licenses")
	if more := o.Text("resources"); more != "" {
		text = strings.TrimPrefix(text+","+more, ",")
	}
	o.AnyLicense = strings.Contains(text, "|")
	o.Licenses, err = ParseLicenses(text)
	if text != "" && text != jobtext.Licenses(&job.Job{Request: o.Request}) {
		o.note(job.NoteLicenses, text)
	}
	return err
}
