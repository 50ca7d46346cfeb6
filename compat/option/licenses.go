package option

import (
	"strconv"
	"strings"

	"sloop/compat/job"
)

// ErrInvalidLicense refuses licences that cannot be read.
const ErrInvalidLicense job.Code = "Invalid license specification"

// ParseLicenses reads a list of NAME[:COUNT]. The counts of a repeated name add up.
func ParseLicenses(text string) ([]job.License, error) {
	var licenses []job.License
	index := map[string]int{}
	// Of alternatives, the first is taken.
	text, _, _ = strings.Cut(text, "|")
	for _, item := range commaList(strings.ReplaceAll(text, ";", ",")) {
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
