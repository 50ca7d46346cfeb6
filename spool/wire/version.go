package wire

import (
	"cmp"
	"os"

	"sloop/compat/release"
	"sloop/spool/cluster"
	"sloop/spool/layout"
)

// VersionVariable tells the commands in a job the cluster's slurm_version, where it has one.
const VersionVariable = "SLOOP_JOB_SLURM"

// SlurmVersion is the slurm_version of this process's cluster. A command needs it to read its
// options, so it asks no dispatcher. A mistake in the file is left for that to report.
func SlurmVersion() release.Version {
	path := cmp.Or(os.Getenv(layout.ConfigVariable), layout.DefaultConfig())
	if spool, err := layout.Find(); err == nil {
		if _, inside := spool.Enclosing(); inside {
			version, _ := release.Parse(os.Getenv(VersionVariable)) // it is empty where there is none
			return version
		}
		if spool == layout.ServiceSpool {
			path = layout.ServiceConfig
		}
	}
	text, _ := cluster.ReadFile(path)
	return cluster.SlurmVersionIn(text)
}
