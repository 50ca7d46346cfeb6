package test

import (
	"os"
	"strings"
	"testing"

	"sloop/test/harness"
)

// The manual's commands for saving a cluster run on the reference cluster, which stands in for a real one.
func TestDocsMakeATwinOverSSH(t *testing.T) {
	t.Parallel()
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	_, script, _ := strings.Cut(read("../docs/twins.md"), "```sh\n")
	script, _, _ = strings.Cut(script, "```")
	remote, local := harness.New(t), harness.New(t)
	remote.WriteFile(remote.Conf, read("conformance/cluster.toml"))
	local = local.With("REMOTE_CONF="+remote.Conf, "REMOTE_SPOOL="+remote.Run("echo $SLOOP_SPOOL"))
	local.Run(`ssh() { SLOOP_CONF=$REMOTE_CONF SLOOP_SPOOL=$REMOTE_SPOOL sh -c "$2"; }` + "\n" + script)
	const description = "sinfo -o '%P %N %l %G %f'; sacctmgr -P show qos; sacctmgr -P show assoc user=$USER format=account,qos,defaultqos"
	local.Expect(description, remote.Run(description))
}
