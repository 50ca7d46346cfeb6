// Package restapi answers one request to slurmrestd, in a process of the user who made it.
// It holds no rule and no document of the queue's: it spells the request as the arguments
// of sbatch, scontrol, sacct and the rest, runs those within itself, and wraps what they say.
package restapi

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/tree"
	"sloop/spool/wire"
)

// Command reads a Request from its input. It prints a line with the answer's Head, and then the body.
var Command = &cli.Command{Name: "sloop-request", Run: run}

// Request is what the server has received.
type Request struct {
	// Path and Query are still escaped.
	Method, Path, Query string
	ContentType, Accept string
	Body                []byte
	// Source is the client's address.
	Source string
	// Versions and Parts are those that are served, as in "v0.0.45" and "slurmdbd".
	Versions, Parts []string
}

// Head describes a body.
type Head struct {
	Status, Length int
	ContentType    string
}

// Answer is a Head with its body.
type Answer struct {
	Head
	Body []byte
}

// ReadHead reads the first line of a worker's output, which is its user's to tamper with.
func ReadHead(output *bufio.Reader) (head Head, err error) {
	line, err := output.ReadSlice('\n')
	if err == nil {
		err = json.Unmarshal(line, &head)
	}
	if err == nil && (head.Status < 200 || head.Status > 599 || head.Length < 0) {
		err = errors.New("the answer makes no sense")
	}
	return head, err
}

func run(call *cli.Call) int {
	var request Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		return call.Fail("", err)
	}
	answer := request.answer()
	if err := json.NewEncoder(call.Out).Encode(answer.Head); err != nil {
		return call.Fail("", err)
	}
	call.Out.Write(answer.Body)
	return 0
}

// The types of a body.
const (
	typeJSON = "application/json"
	typeYAML = "application/yaml"
)

// Plain is an answer that is no document.
func Plain(status int, text string) *Answer { return newAnswer(status, "text/plain", []byte(text)) }

func newAnswer(status int, contentType string, body []byte) *Answer {
	return &Answer{Head{status, len(body), contentType}, body}
}

// Disbelieve answers a request whose token is no good, with the error of the daemon that Slurm would have asked.
func Disbelieve(request *Request, cause error) *Answer {
	status, c := http.StatusNetworkAuthenticationRequired, errAuthentication
	if strings.HasPrefix(request.Path, "/"+database.prefix+"/") {
		status, c = http.StatusBadGateway, errDatabase
	}
	var body bytes.Buffer
	out := bufio.NewWriter(&body)
	dump.Refusal(out, problemOf(c, cause.Error()))
	out.Flush()
	return newAnswer(status, typeJSON, body.Bytes())
}

func (r *Request) answer() *Answer {
	if r.Method == http.MethodGet && isSpecification(r.Path) {
		return r.specification()
	}
	x := &exchange{status: http.StatusOK}
	if !x.route(r) {
		return Plain(http.StatusNotFound, "Unable to find requested URL endpoint. Please query the '/openapi/v3' endpoint for a list of those that sloop serves.")
	}
	syntax, contentType := chooseSyntax(r.Accept)
	if syntax == 0 {
		return Plain(http.StatusUnsupportedMediaType, "HTTP Accept header content type is unknown or unsupported")
	}
	if refusal := x.read(r); refusal != nil {
		return refusal
	}
	var body boundedBuffer
	out := bufio.NewWriter(&body)
	dump.Answer(out, syntax, x.version, x.part.plugin, r.Source, x.fill)
	if err := out.Flush(); err != nil {
		return Plain(http.StatusInternalServerError, err.Error())
	}
	if x.status == http.StatusNotModified {
		body.text = nil
	}
	return newAnswer(x.status, contentType, body.text)
}

func chooseSyntax(accepted string) (tree.Syntax, string) {
	for item := range strings.SplitSeq(accepted, ",") {
		switch media, _, _ := strings.Cut(item, ";"); strings.TrimSpace(media) {
		case "", "*/*", "application/*", typeJSON:
			return tree.JSON, typeJSON
		case typeYAML, "application/x-yaml", "text/yaml":
			return tree.YAML, typeYAML
		}
	}
	return 0, ""
}

func (x *exchange) read(r *Request) (refusal *Answer) {
	query, err := url.ParseQuery(r.Query)
	if err != nil {
		return Plain(http.StatusBadRequest, "Failure during parsing")
	}
	x.query, x.body = x.newObject("#/", map[string]any{}), x.newObject("#/", map[string]any{})
	for name, values := range query {
		x.query.fields[name] = strings.Join(values, ",")
	}
	if len(bytes.TrimSpace(r.Body)) == 0 {
		return nil
	}
	if strings.Contains(r.ContentType, "yaml") {
		return Plain(http.StatusUnsupportedMediaType, "sloop reads only bodies of the type "+typeJSON)
	}
	if decode(r.Body, &x.body.fields) != nil {
		return Plain(http.StatusBadRequest, "Failure during parsing")
	}
	if r.Method == remove {
		x.joinParameters()
	}
	return nil
}

// joinParameters moves a body's fields to the query. Slurm reads either, and a condition that went unread would delete more.
func (x *exchange) joinParameters() {
	for name, value := range x.body.fields {
		if _, twice := x.query.fields[name]; !twice {
			x.query.fields[name] = value
			delete(x.body.fields, name)
		}
	}
}

// decode keeps numbers as they are written.
func decode(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the document")
	}
	return nil
}

func (x *exchange) fill(reply *dump.Reply) {
	x.Reply = reply
	var err error
	if x.client, err = wire.NewClient(); err == nil {
		x.state, err = wire.Cluster.Do(x.client, &wire.None{})
	}
	if err != nil {
		x.failWith(errConnection, err.Error())
		return
	}
	reply.On(&x.state.Cluster)
	x.body.ignore("meta", "errors", "warnings", "last_update") // of an answer that is sent back
	if x.method == remove && len(x.body.fields) > 0 {
		x.failWith(errQuery, "Rejecting request. A parameter is in both the query and the body")
	}
	x.serve(x)
	if x.status == http.StatusOK {
		x.warnOfUnread()
	}
}

// boundedBuffer holds an answer, whose status is known only at its end.
type boundedBuffer struct{ text []byte }

func (b *boundedBuffer) Write(more []byte) (int, error) {
	const most = 256 << 20
	if len(b.text)+len(more) > most {
		return 0, fmt.Errorf("the answer would be longer than %d bytes: ask for less", most)
	}
	b.text = append(b.text, more...)
	return len(more), nil
}
