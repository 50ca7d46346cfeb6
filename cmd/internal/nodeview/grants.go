package nodeview

import (
	"fmt"
	"strings"

	"sloop/compat/job"
)

// GrantsText lists what a job holds of a node, as in "gpu:a100:2(IDX:0-1)".
func GrantsText(grants []job.Grant) string {
	items := make([]string, len(grants))
	for i, grant := range grants {
		items[i] = fmt.Sprintf("%s:%d", strings.TrimSuffix(grant.Name+":"+grant.Type, ":"), grant.Count)
		if len(grant.Devices) > 0 {
			items[i] += "(IDX:" + Ranges(grant.Devices) + ")"
		}
	}
	return strings.Join(items, ",")
}
