package sshd

import (
	"bytes"
	"crypto/ed25519"
	"crypto/subtle"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"sloop/cmd/internal/login"
)

// hostAlias is the server's name in the clients' configuration.
const hostAlias = "sloop"

// keys say who the server is, and who may come in.
type keys struct {
	host ssh.Signer
	// own is the key that was made for the run's clients, and ownText its file.
	own     ssh.PublicKey
	ownText []byte
	// given and password are the user's choice.
	given    []ssh.PublicKey
	password string
}

func newKeys(settings *login.Settings) (*keys, error) {
	k := &keys{password: settings.Password}
	for _, file := range settings.KeyFiles {
		found, err := publicKeys(file.Text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		k.given = append(k.given, found...)
	}
	_, host, hostErr := ed25519.GenerateKey(nil)
	public, private, err := ed25519.GenerateKey(nil)
	err = errors.Join(hostErr, err)
	if err != nil {
		return nil, err
	}
	block, err := ssh.MarshalPrivateKey(private, "sloop run")
	if err != nil {
		return nil, err
	}
	k.ownText = pem.EncodeToMemory(block)
	k.host, hostErr = ssh.NewSignerFromKey(host)
	k.own, err = ssh.NewPublicKey(public)
	return k, errors.Join(hostErr, err)
}

// publicKeys reads a private key, or a file like authorized_keys.
func publicKeys(text []byte) (found []ssh.PublicKey, err error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if block, _ := pem.Decode(text); block != nil {
		signer, err := ssh.ParsePrivateKey(text)
		if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok && locked.PublicKey != nil {
			return []ssh.PublicKey{locked.PublicKey}, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%w; give the key's .pub file", err)
		}
		return []ssh.PublicKey{signer.PublicKey()}, nil
	}
	for i, line := range bytes.Split(text, []byte("\n")) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		key, _, options, _, err := ssh.ParseAuthorizedKey(line)
		switch {
		case err != nil:
			return nil, fmt.Errorf("line %d is not a public key in OpenSSH's format", i+1)
		case len(options) > 0:
			return nil, fmt.Errorf("line %d restricts its key with %s, which sloop cannot do", i+1, options[0])
		}
		found = append(found, key)
	}
	if found == nil {
		return nil, errors.New("it holds no key")
	}
	return found, nil
}

var errDenied = errors.New("permission denied")

func (k *keys) serverConfig() *ssh.ServerConfig {
	// Only to a server whose name begins so does ssh say that its output has closed, and
	// asyncssh give a link's two paths in OpenSSH's order.
	config := &ssh.ServerConfig{ServerVersion: "SSH-2.0-OpenSSH_compatible sloop", PublicKeyCallback: k.checkKey}
	if k.password != "" {
		config.PasswordCallback = k.checkPassword
	}
	config.AddHostKey(k.host)
	return config
}

func (k *keys) checkKey(client ssh.ConnMetadata, offered ssh.PublicKey) (*ssh.Permissions, error) {
	matches := func(key ssh.PublicKey) bool { return bytes.Equal(key.Marshal(), offered.Marshal()) }
	switch {
	case matches(k.own):
		return nil, nil
	case slices.ContainsFunc(k.given, matches):
		return nil, checkUser(client)
	}
	return nil, errDenied
}

func (k *keys) checkPassword(client ssh.ConnMetadata, offered []byte) (*ssh.Permissions, error) {
	// Another user is not even told whether a guess was right.
	if err := checkUser(client); err != nil {
		return nil, err
	}
	if subtle.ConstantTimeCompare(offered, []byte(k.password)) != 1 {
		return nil, errDenied
	}
	return nil, nil
}

// checkUser keeps out the machine's other users. A key or a password that was given is
// often a test suite's, which anyone can read.
func checkUser(client ssh.ConnMetadata) error {
	if !isOwnUser(client.RemoteAddr().(*net.TCPAddr), client.LocalAddr().(*net.TCPAddr)) {
		return &ssh.BannerError{Err: errDenied, Message: "This login node is only for the user who started it.\n"}
	}
	return nil
}

// writeClientFiles makes a directory with all that a client needs.
func (k *keys) writeClientFiles(dir string, port int) (*login.Address, error) {
	address := &login.Address{Port: port, Key: filepath.Join(dir, "id_ed25519"), Config: filepath.Join(dir, "config")}
	knownHosts := filepath.Join(dir, "known_hosts")
	names := []string{net.JoinHostPort(loopback, strconv.Itoa(port)), net.JoinHostPort("localhost", strconv.Itoa(port))}
	config := fmt.Sprintf("Host %s\n  HostName %s\n  Port %d\n  IdentityFile %s\n  IdentitiesOnly yes\n  UserKnownHostsFile %s\n  StrictHostKeyChecking yes\n",
		hostAlias, loopback, port, configPath(address.Key), configPath(knownHosts))
	return address, errors.Join(
		os.Mkdir(dir, 0o700),
		os.WriteFile(address.Key, k.ownText, 0o600),
		os.WriteFile(address.Key+".pub", ssh.MarshalAuthorizedKey(k.own), 0o600),
		os.WriteFile(knownHosts, []byte(knownhosts.Line(names, k.host.PublicKey())+"\n"), 0o600),
		os.WriteFile(address.Config, []byte(config), 0o600),
	)
}

// configPath spells a path for ssh_config.
func configPath(path string) string {
	escaped := strings.NewReplacer(`%`, `%%`, `\`, `\\`, `"`, `\"`).Replace(path)
	if strings.ContainsAny(path, " \t'\"#") {
		return `"` + escaped + `"`
	}
	return escaped
}
