package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sloop/compat/unit"
)

// Zone returns the user's time zone as the C library finds it. Go's own lookup
// does not understand a rule such as TZ=EST5.
func Zone() unit.Zone {
	name, set := os.LookupEnv("TZ")
	name = strings.TrimPrefix(name, ":")
	if set && name == "" {
		return nil
	}
	path := cmp.Or(name, "/etc/localtime")
	if !filepath.IsAbs(path) {
		path = filepath.Join(cmp.Or(os.Getenv("TZDIR"), "/usr/share/zoneinfo"), path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return unit.ZoneOfRule(name)
	}
	return data
}

// Now is the time in the user's zone.
func Now() time.Time { return time.Now().In(Zone().Location()) }

// DateFormat returns the format that SLURM_TIME_FORMAT names, in the user's
// zone, and reports a value that is not valid.
func (c *Call) DateFormat() unit.DateFormat {
	setting, zone := c.DateSettings()
	format, _ := unit.NewDateFormat(setting, time.Now().In(zone.Location()))
	return format
}

// DateSettings is DateFormat for dates that the dispatcher prints.
func (c *Call) DateSettings() (format string, zone unit.Zone) {
	format = os.Getenv(unit.TimeFormatVariable)
	if _, err := unit.NewDateFormat(format, time.Time{}); err != nil {
		c.Errorf("%v", err)
	}
	return format, Zone()
}
