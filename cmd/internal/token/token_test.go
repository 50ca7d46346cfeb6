package token

import (
	"os"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"sloop/spool/layout"
)

func TestOnlyASoundTokenNamesAUser(t *testing.T) {
	key, now := Key("0123456789abcdef0123456789abcdef"), time.Unix(1e9, 0)
	later := now.Add(time.Minute).Unix()
	for name, try := range map[string]struct {
		method jwt.SigningMethod
		key    any
		claims jwt.MapClaims
		want   string
	}{
		"Slurm's claim":     {jwt.SigningMethodHS256, []byte(key), jwt.MapClaims{"sun": "ann", "exp": later}, "ann"},
		"the other claim":   {jwt.SigningMethodHS256, []byte(key), jwt.MapClaims{"username": "ann", "exp": later}, "ann"},
		"no user":           {jwt.SigningMethodHS256, []byte(key), jwt.MapClaims{"exp": later}, ""},
		"no end":            {jwt.SigningMethodHS256, []byte(key), jwt.MapClaims{"sun": "ann"}, ""},
		"run out":           {jwt.SigningMethodHS256, []byte(key), jwt.MapClaims{"sun": "ann", "exp": now.Unix()}, ""},
		"another key":       {jwt.SigningMethodHS256, []byte("other"), jwt.MapClaims{"sun": "ann", "exp": later}, ""},
		"another algorithm": {jwt.SigningMethodHS512, []byte(key), jwt.MapClaims{"sun": "ann", "exp": later}, ""},
		"no signature":      {jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, jwt.MapClaims{"sun": "ann", "exp": later}, ""},
	} {
		text, err := jwt.NewWithClaims(try.method, try.claims).SignedString(try.key)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := key.Verify(text, now); got != try.want || (err == nil) != (got != "") {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAKeyThatIsNoSecretIsRefused(t *testing.T) {
	spool := layout.Spool(t.TempDir())
	if key, err := KeyOf(spool); err != nil || len(key) != shortestKey {
		t.Fatal(key, err)
	}
	for name, spoil := range map[string]func() error{
		"readable": func() error { return os.Chmod(spool.TokenKey(), 0o640) },
		"empty":    func() error { return os.Truncate(spool.TokenKey(), 0) },
	} {
		if err := spoil(); err != nil {
			t.Fatal(err)
		}
		if _, err := KeyOf(spool); err == nil {
			t.Errorf("took a key that is %s", name)
		}
		if err := os.WriteFile(spool.TokenKey(), make([]byte, shortestKey), 0); err != nil || os.Chmod(spool.TokenKey(), 0o600) != nil {
			t.Fatal(err)
		}
	}
}
