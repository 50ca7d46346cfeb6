package restserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"sloop/cmd/internal/restapi"
	"sloop/spool/layout"
	"sloop/spool/wire"
)

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status := s.answer(w, r)
	if s.Verbose {
		s.log.Printf("%s: %s %q: %d", r.RemoteAddr, r.Method, r.URL.Path, status)
	}
}

func (s *server) answer(w http.ResponseWriter, r *http.Request) (status int) {
	request := &restapi.Request{
		Method: r.Method, Path: r.URL.EscapedPath(), Query: r.URL.RawQuery, Source: r.RemoteAddr,
		ContentType: r.Header.Get("Content-Type"), Accept: r.Header.Get("Accept"), Versions: s.Versions, Parts: s.Parts,
	}
	who, err := s.identify(r)
	if errors.Is(err, errAnonymous) {
		return refuse(w, restapi.Plain(http.StatusUnauthorized, "Authentication failure"))
	} else if err != nil {
		return refuse(w, restapi.Disbelieve(request, err))
	}
	// Waiting ahead of the body bounds the memory that one user's requests take.
	done, ok := s.turns.take(r.Context(), who.uid)
	if !ok {
		return refuse(w, restapi.Plain(http.StatusServiceUnavailable, "Too many of this user's requests are under way"))
	}
	defer done()
	deadlines := http.NewResponseController(w)
	_ = deadlines.SetReadDeadline(time.Now().Add(requestTime)) // the client may be gone
	_ = deadlines.SetWriteDeadline(time.Now().Add(3 * requestTime))
	request.Body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, longestBody))
	if _, long := errors.AsType[*http.MaxBytesError](err); long {
		return refuse(w, restapi.Plain(http.StatusRequestEntityTooLarge, fmt.Sprintf("A request's body may have at most %d bytes", longestBody)))
	} else if err != nil {
		return refuse(w, restapi.Plain(http.StatusBadRequest, err.Error()))
	}
	status, err = s.relay(w, who, request)
	if err != nil && status == 0 {
		s.log.Printf("%s %q: %v", r.Method, r.URL.Path, err)
		return refuse(w, restapi.Plain(http.StatusInternalServerError, "The request was not answered, and may have been carried out: "+err.Error()))
	}
	return status
}

func refuse(w http.ResponseWriter, answer *restapi.Answer) (status int) {
	w.Header().Set("Connection", "close")
	writeHead(w, answer.Head)
	_, _ = w.Write(answer.Body) // the client may be gone
	return answer.Status
}

func writeHead(w http.ResponseWriter, head restapi.Head) {
	w.Header().Set("Content-Type", head.ContentType)
	w.Header().Set("Content-Length", strconv.Itoa(head.Length))
	w.WriteHeader(head.Status)
}

// relay has a worker answer. The status is 0 if nothing has been sent.
// A client that hangs up does not stop the worker, which may be halfway through a change.
func (s *server) relay(w http.ResponseWriter, who *account, request *restapi.Request) (status int, err error) {
	input, err := json.Marshal(request)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*requestTime)
	defer cancel()
	worker := s.worker(ctx, who)
	worker.Stdin = bytes.NewReader(input)
	pipe, err := worker.StdoutPipe()
	if err == nil {
		err = worker.Start()
	}
	if err != nil {
		return 0, err
	}
	defer worker.Wait() //nolint:errcheck // its answer says how it went
	defer cancel()
	context.AfterFunc(ctx, func() { pipe.Close() })
	output := bufio.NewReader(pipe)
	head, err := restapi.ReadHead(output)
	if err != nil {
		return 0, err
	}
	writeHead(w, head)
	_, err = io.CopyN(w, output, int64(head.Length))
	return head.Status, err
}

// worker has only the variables that lead to the queue: those of Slurm's commands would change its answers.
func (s *server) worker(ctx context.Context, who *account) *exec.Cmd {
	worker := exec.CommandContext(ctx, wire.Self())
	worker.Args, worker.Dir, worker.WaitDelay = []string{restapi.Command.Name}, "/", time.Second
	worker.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	kept := []string{"PATH=", "TZ=", "HOME=", "USER=", "XDG_", "SLOOP_", "TMPDIR="}
	own := []string{layout.SpoolVariable + "=" + string(s.spool)}
	if s.shared {
		worker.SysProcAttr.Credential = &syscall.Credential{Uid: who.uid, Gid: who.gid}
		kept, own = []string{"PATH=", "TZ="}, append(own, "HOME="+who.home, "USER="+who.name)
	} else {
		worker.Stderr = os.Stderr
	}
	worker.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return !slices.ContainsFunc(kept, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	}), own...)
	return worker
}

// turns keeps one user's requests from crowding out the others'.
type turns struct{ byUser sync.Map }

func (t *turns) take(ctx context.Context, uid uint32) (done func(), ok bool) {
	entry, _ := t.byUser.LoadOrStore(uid, make(chan struct{}, mostWorkers))
	working := entry.(chan struct{})
	select {
	case working <- struct{}{}:
		return func() { <-working }, true
	case <-ctx.Done():
	case <-time.After(requestTime / 2):
	}
	return nil, false
}
