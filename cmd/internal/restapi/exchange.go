package restapi

import (
	"bufio"
	"bytes"
	"net/http"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/job"
	"sloop/compat/tree"
	"sloop/spool/wire"
)

// exchange is a request that has found its endpoint, and its answer so far.
type exchange struct {
	*endpoint
	*dump.Reply
	// version is the last number of the path's, and subject the job or the name at the end of it.
	version     int
	subject     string
	query, body *object
	objects     []*object

	client *wire.Client
	// state is as it was before the request.
	state  *wire.ClusterState
	status int
}

// outcome is what a command printed.
type outcome struct {
	failed           bool
	output, messages string
}

func (o outcome) said() string {
	if strings.TrimSpace(o.messages) == "" {
		return strings.TrimSpace(o.output)
	}
	return strings.TrimSpace(o.messages)
}

// call runs a command. If embedder is set, its document goes there.
func call(command *cli.Command, embedder any, args ...string) outcome {
	var output, messages bytes.Buffer
	c := &cli.Call{Name: command.Name, Args: args, Out: bufio.NewWriter(&output), Err: &messages, Embedder: embedder}
	status := command.Run(c)
	c.Out.Flush()
	return outcome{status != 0, output.String(), messages.String()}
}

// do runs a command unless the request has failed already, and makes its failure the request's.
func (x *exchange) do(command *cli.Command, args ...string) outcome {
	if x.failed() {
		return outcome{failed: true}
	}
	o := call(command, x.Reply, args...)
	if o.failed {
		x.failWith(codeIn(o.said()), o.said())
	}
	return o
}

// show puts a command's document in the answer.
func (x *exchange) show(command *cli.Command, args ...string) {
	x.do(command, append([]string{"--json"}, args...)...)
}

// look returns a list from a command's document, which stays out of the answer.
func (x *exchange) look(list string, command *cli.Command, args ...string) []*object {
	if x.failed() {
		return nil
	}
	// It is a reply of its own, since --json knows no version that is newer than the cluster's Slurm.
	var o outcome
	var text bytes.Buffer
	out := bufio.NewWriter(&text)
	dump.Answer(out, tree.JSON, x.version, x.part.plugin, "", func(reply *dump.Reply) {
		reply.On(&x.state.Cluster)
		o = call(command, reply, append([]string{"--json"}, args...)...)
	})
	out.Flush()
	document := &object{exchange: x}
	if o.failed || decode(text.Bytes(), &document.fields) != nil {
		x.failWith(codeIn(o.said()), o.said())
		return nil
	}
	return document.objects(list)
}

func (x *exchange) failed() bool { return x.status != http.StatusOK }

// failWith adds an error. The first one decides the status.
func (x *exchange) failWith(code job.Code, description string) {
	x.Error(problemOf(code, description))
	if !x.failed() {
		x.status = statusOf(code)
	}
}

func (x *exchange) lack(what string) { x.failWith(job.ErrNotSupported, "sloop does not serve "+what) }

// name fails the request unless text names one thing. The commands would take several, or all.
func (x *exchange) name(text string) string {
	if strings.TrimSpace(text) == "" || strings.ContainsAny(text, `,"'=`) || text[0] == '-' {
		x.failWith(errQuery, "Rejecting request. Not a name: \""+text+"\"")
	}
	return text
}

// compare reports whether a command lists anything, and takes out of o what is so already.
func (x *exchange) compare(o *object, list string, command *cli.Command, args ...string) (exists bool) {
	found := x.look(list, command, args...)
	if found != nil {
		o.dropSame(found[0])
	}
	return found != nil
}
