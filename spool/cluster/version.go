package cluster

import (
	"bytes"

	"sloop/compat/release"
)

const versionKey = "slurm_version"

func quoteVersion(v release.Version) string {
	if v == 0 {
		return ""
	}
	return quote(v.String())
}

// SlurmVersionIn is the slurm_version of a cluster.toml, or 0 if it has none that can be read.
func SlurmVersionIn(text []byte) release.Version {
	// Most files have none, and are not worth parsing at each command. UTF-16 has zero bytes.
	if !bytes.Contains(bytes.ToLower(text), []byte("version")) && !bytes.Contains(text, []byte{0}) {
		return 0
	}
	root, err := readDocument(text)
	if err != nil {
		return 0
	}
	version, _ := release.Parse(root.at("cluster").at(versionKey).text)
	return version
}
