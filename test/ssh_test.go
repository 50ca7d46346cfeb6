package test

import (
	"bufio"
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"sloop/test/harness"
)

// loginNode is a `sloop run --ssh` that lasts as long as its test.
type loginNode struct {
	port string
	key  ssh.AuthMethod
}

func startLoginNode(t *testing.T, box *harness.Box, options ...string) loginNode {
	run := box.Command("sloop", append(append([]string{"run", "-q", "--ssh"}, options...),
		"--", "sh", "-c", `echo "$SLOOP_SSH_PORT $SLOOP_SSH_KEY"; cat`)...)
	input, _ := run.StdinPipe()
	output, _ := run.StdoutPipe()
	must(t, run.Start())
	t.Cleanup(func() { must(t, errors.Join(input.Close(), run.Wait())) })
	line, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	port, path, _ := strings.Cut(strings.TrimSpace(line), " ")
	return loginNode{port, keyIn(t, path)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func keyIn(t *testing.T, path string) ssh.AuthMethod {
	signer, err := ssh.ParsePrivateKey([]byte(readFile(t, path)))
	must(t, err)
	return ssh.PublicKeys(signer)
}

func (n loginNode) dial(auth ...ssh.AuthMethod) (*ssh.Client, error) {
	return ssh.Dial("tcp", "127.0.0.1:"+n.port, &ssh.ClientConfig{User: "anyone", Auth: auth, HostKeyCallback: ssh.InsecureIgnoreHostKey()})
}

func (n loginNode) logIn(t *testing.T) *ssh.Client {
	client, err := n.dial(n.key)
	must(t, err)
	t.Cleanup(func() { client.Close() })
	return client
}

func TestSSHLetsInOnlyWhoHasAKeyOrThePassword(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Run(`printf 'open sesame\r\n' >password; for key in given other; do ssh-keygen -q -t ecdsa -N '' -f $key; done`)
	plain, given := startLoginNode(t, box), startLoginNode(t, box, "--ssh-key=given.pub", "--ssh-password-file=password")
	for name, try := range map[string]struct {
		node loginNode
		auth []ssh.AuthMethod
		in   bool
	}{
		"the run's key":              {given, []ssh.AuthMethod{given.key}, true},
		"the given key":              {given, []ssh.AuthMethod{keyIn(t, box.Path("given"))}, true},
		"the password":               {given, []ssh.AuthMethod{ssh.Password("open sesame")}, true},
		"nothing":                    {given, nil, false},
		"another key":                {given, []ssh.AuthMethod{keyIn(t, box.Path("other"))}, false},
		"another run's key":          {given, []ssh.AuthMethod{plain.key}, false},
		"another password":           {given, []ssh.AuthMethod{ssh.Password("open")}, false},
		"no password, where none is": {plain, []ssh.AuthMethod{ssh.Password("")}, false},
	} {
		client, err := try.node.dial(try.auth...)
		if err == nil {
			client.Close()
		}
		if (err == nil) != try.in {
			t.Errorf("with %s: %v", name, err)
		}
	}
	if os.Geteuid() != 0 || runtime.GOOS != "linux" {
		return
	}
	// A test suite's key is no secret, so it is not enough for another user.
	logIn := `install -m 600 given ~/$USER.key; ssh -F /dev/null -o BatchMode=yes -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null ` +
		`-i ~/$USER.key -p ` + given.port + ` 127.0.0.1 true 2>/dev/null; echo $?`
	box.Expect("chmod 644 given; "+logIn, "0")
	box.As(harness.LookupUser(t, "daemon")).Expect(logIn, "255")
}

func TestSSHForwardsPortsBothWays(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	client := startLoginNode(t, box).logIn(t)
	// The server answers only once it has all of the question, which takes a half-closed connection.
	ask := func(listener net.Listener, dial func(network, address string) (net.Conn, error)) {
		defer listener.Close()
		go func() {
			if conn, err := listener.Accept(); err == nil {
				question, _ := io.ReadAll(conn)
				_, _ = conn.Write(append(question, '!'))
				conn.Close()
			}
		}()
		conn, err := dial(listener.Addr().Network(), listener.Addr().String())
		must(t, err)
		defer conn.Close()
		question := strings.Repeat("ahoy", 1<<20)
		_, err = io.WriteString(conn, question)
		must(t, errors.Join(err, conn.(interface{ CloseWrite() error }).CloseWrite()))
		if answer, err := io.ReadAll(conn); string(answer) != question+"!" {
			t.Errorf("got %d bytes through %s: %v", len(answer), listener.Addr(), err)
		}
	}
	local, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	ask(local, client.Dial)
	socket, err := net.Listen("unix", box.Path("socket"))
	must(t, errors.Join(err, os.Chmod(box.Path("socket"), 0o666)))
	ask(socket, client.Dial)
	remote, err := client.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	ask(remote, net.Dial)
	if _, err := client.Dial("unix", box.Path("socket")); err == nil {
		t.Error("reached a socket that is gone")
	}
}

func TestSSHTerminalsAndSignals(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	client := startLoginNode(t, box).logIn(t)
	start := func(command string, onTerminal bool) (*ssh.Session, func(want string)) {
		session, err := client.NewSession()
		must(t, err)
		if onTerminal {
			must(t, session.RequestPty("vt100", 24, 80, ssh.TerminalModes{ssh.ECHO: 0, ssh.ONLCR: 0}))
		}
		output, _ := session.StdoutPipe()
		must(t, session.Start(command))
		lines := bufio.NewReader(output)
		return session, func(want string) {
			t.Helper()
			if got, err := lines.ReadString('\n'); got != want+"\n" {
				t.Fatalf("got %q, want %q: %v", got, want, err)
			}
		}
	}
	session, expect := start(`trap 'stty size' WINCH; trap 'echo hung up >work/end; exit' HUP; echo $TERM $(stty size); while :; do sleep 0.1; done`, true)
	expect("vt100 24 80")
	must(t, session.WindowChange(50, 132))
	expect("50 132")
	must(t, session.Close())
	box.Await("cat end", "hung up")

	session, expect = start("echo ready; exec sleep 1000", false)
	expect("ready")
	must(t, session.Signal(ssh.SIGTERM))
	if exit, ok := errors.AsType[*ssh.ExitError](session.Wait()); !ok || exit.Signal() != "TERM" {
		t.Errorf("the command ended with %v", exit)
	}
}
