package sched

import (
	"slices"

	"sloop/compat/job"
)

// licensePool returns the pool of a licence, if the cluster counts it.
func (s *site) licensePool(name string) (int, bool) {
	i := slices.IndexFunc(s.Licenses, func(l job.License) bool { return l.Name == name })
	return firstGPUPool + len(s.Host.GPUs) + i, i >= 0
}

// licensed reports whether free has r's licences, beyond those that are reserved for
// others during w.
func (l *ledger) licensed(r *request, free pools, w window) bool {
	for _, license := range r.job.Licenses {
		pool, counted := l.licensePool(license.Name)
		if counted && int64(licenseCount(r.job.Licenses, license.Name)+l.setAside(license.Name, r, w)) > free[pool] {
			return false
		}
	}
	return true
}

// setAside counts the licences that others have reserved and do not use.
func (l *ledger) setAside(name string, r *request, w window) int {
	count := 0
	for i := range l.Reservations {
		other := &l.Reservations[i]
		if other == r.reservation || !w.overlaps(window{other.Start, other.End}) {
			continue
		}
		unused := licenseCount(other.Licenses, name)
		for _, e := range l.entries {
			if e.job.Reservation == other.Name && e.overlaps(w) {
				unused -= licenseCount(e.job.Licenses, name)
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
