package sched

import (
	"slices"

	"sloop/compat/job"
)

func (a *admission) checkLicenses() error {
	for _, license := range a.job.Licenses {
		if _, counted := a.licensePool(license.Name); !counted {
			if err := a.acceptName(a.Open, "licence", license.Name, ErrInvalidLicense); err != nil {
				return err
			}
		} else if licenseCount(a.job.Licenses, license.Name) > licenseCount(a.Licenses, license.Name) {
			return job.Refuse(ErrInvalidLicense)
		}
	}
	return nil
}

// licensePool returns the pool of a licence, if the cluster counts it.
func (s *site) licensePool(name string) (int, bool) {
	i := slices.IndexFunc(s.Licenses, func(l job.License) bool { return l.Name == name })
	return firstGPUPool + len(s.Host.GPUs) + i, i >= 0
}

// pickLicenses reports whether free has r's licences, beyond those that are reserved
// for others during w. Of alternatives, it returns the first that is there.
func (l *ledger) pickLicenses(r *request, free pools, w window) (chosen *job.License, ok bool) {
	wanted := r.job.Licenses
	for i, license := range wanted {
		pool, counted := l.licensePool(license.Name)
		there := !counted || int64(licenseCount(wanted, license.Name)+l.setAside(license.Name, r, w)) <= free[pool]
		switch {
		case there && r.job.AnyLicense:
			return &wanted[i], true
		case !there && !r.job.AnyLicense:
			return nil, false
		}
	}
	return nil, !r.job.AnyLicense || len(wanted) == 0
}

// setAside counts the licences that others have reserved and do not use.
func (l *ledger) setAside(name string, r *request, w window) int {
	count := 0
	for i := range l.Reservations {
		other := &l.Reservations[i]
		if other == r.reservation || !holdsDuring(other, w) {
			continue
		}
		unused := licenseCount(other.Licenses, name)
		for _, e := range l.entries {
			if e.job.ReservationUnder(e.allocation) == other.Name && e.overlaps(w) {
				unused -= licenseCount(e.job.LicensesUnder(e.allocation), name)
			}
		}
		count += max(0, unused)
	}
	return count
}

func licenseCount(licenses []job.License, name string) int {
	count := 0
	for _, license := range licenses {
		if license.Name == name {
			count += license.Count
		}
	}
	return count
}
