package cluster

// OtherCluster is one that sacctmgr was told of. Only its name is kept.
type OtherCluster struct{ Name string }

func (o OtherCluster) key() string { return o.Name }

// HasOtherCluster reports whether sacctmgr was told of that one.
func (c *Cluster) HasOtherCluster(name string) bool { return find(c.OtherClusters, name) != nil }

// WCKey is a workload key that a user has been given. As under TrackWCKey=no, jobs are not held to these.
type WCKey struct {
	User, Name string
	Default    bool
}

func (k WCKey) key() string { return k.User + "," + k.Name }

// WCKeysOf lists a user's keys.
func (c *Cluster) WCKeysOf(user string) (keys []WCKey) {
	for _, k := range c.WCKeys {
		if k.User == user {
			keys = append(keys, k)
		}
	}
	return keys
}

// DefaultWCKey is empty for a user who has none.
func (c *Cluster) DefaultWCKey(user string) string {
	for _, k := range c.WCKeysOf(user) {
		if k.Default {
			return k.Name
		}
	}
	return ""
}
