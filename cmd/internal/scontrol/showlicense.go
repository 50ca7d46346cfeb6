package scontrol

import (
	"fmt"
	"slices"

	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/nodeview"
)

func (s *session) showLicenses(args []string) error {
	state, err := s.cluster()
	if err != nil {
		return err
	}
	licenses := nodeview.Licenses(state, now())
	if s.dumped(state, func(d *dump.Document) { d.Licenses(licenses) }) {
		return nil // Slurm's document has them all, whichever is named
	}
	if len(args) > 0 {
		licenses = slices.DeleteFunc(licenses, func(l nodeview.License) bool { return l.Name != args[0] })
		if len(licenses) == 0 {
			return fmt.Errorf("query \"%s\" matched zero licenses.", args[0])
		}
	}
	gap := "\n    "
	if s.oneLine {
		gap = " "
	}
	if len(licenses) == 0 {
		s.call.Printf("No licenses configured in Slurm.\n")
	}
	for _, l := range licenses {
		s.call.Printf("LicenseName=%s%sTotal=%d Used=%d Free=%d Reserved=%d Remote=no\n", l.Name, gap, l.Total, l.Used, l.Total-l.Used, l.Reserved)
	}
	return nil
}
