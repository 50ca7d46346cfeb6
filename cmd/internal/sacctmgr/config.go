package sacctmgr

import (
	"cmp"
	"errors"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// showConfig has those of slurmdbd's settings that say something true of the spool.
func (m *manager) showConfig(words []string) error {
	if len(words) > 0 {
		return errors.New("too many arguments for keyword:" + words[0])
	}
	state, err := wire.Cluster.Do(m.client, &wire.None{})
	if err != nil {
		return err
	}
	section := func(pairs ...string) {
		for i := 0; i < len(pairs); i += 2 {
			m.call.Printf("%-22s = %s\n", pairs[i], pairs[i+1])
		}
	}
	version := m.Cluster.Slurm.String()
	m.call.Printf("Configuration data as of %s\n", m.call.DateFormat().Format(job.TimeOf(cli.Now())))
	section("AccountingStorageHost", dump.ControlHost, "AccountingStorageType", "accounting_storage/slurmdbd", "PrivateData", "none",
		"SLURM_CONF", cmp.Or(state.ConfigPath, "(null)"), "SLURM_VERSION", version, "TrackWCKey", "No")
	m.call.Printf("\nSlurmDBD configuration:\n")
	section("AllowNoDefAcct", "no", "ArchiveJobs", "no", "ArchiveSteps", "no", "CommitDelay", "0", "DbdHost", dump.ControlHost, "DefaultQOS", "(null)",
		"DisableCoordDBD", "no", "MaxQueryTimeRange", "UNLIMITED", "PrivateData", "none", "PurgeJobAfter", "NONE", "PurgeStepAfter", "NONE",
		"SLURMDBD_VERSION", version, "StorageLoc", string(m.client.Spool), "TrackWCKey", "no")
	return nil
}
