// Package test holds the end-to-end tests; see README.md.
package test

import (
	"os"
	"testing"

	"sloop/test/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
