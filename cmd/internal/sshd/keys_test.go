package sshd

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
)

func TestPublicKeys(t *testing.T) {
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public, _ := ssh.NewPublicKey(private.Public())
	plain, _ := ssh.MarshalPrivateKey(private, "")
	locked, _ := ssh.MarshalPrivateKeyWithPassphrase(private, "", []byte("secret"))
	line := string(ssh.MarshalAuthorizedKey(public))
	for _, text := range []string{line, "# mine\n\n" + line, string(pem.EncodeToMemory(plain)), string(pem.EncodeToMemory(locked))} {
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
			if found, err := publicKeys([]byte(saved)); len(found) != 1 || !bytes.Equal(found[0].Marshal(), public.Marshal()) {
				t.Errorf("%q gave %d keys: %v", saved, len(found), err)
			}
		}
	}
	for text, want := range map[string]string{
		"":                       "no key",
		line + "hello":           "line 2 is not a public key",
		`command="true" ` + line: "line 1 restricts its key",
	} {
		if _, err := publicKeys([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
