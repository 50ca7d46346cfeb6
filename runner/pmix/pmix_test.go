package pmix

import (
	"bytes"
	"debug/elf"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLinkageAgreesWithTheStandardReader(t *testing.T) {
	reference, err := elf.Open("/bin/ls")
	if err != nil {
		t.Skip("this system's programs are not ELF")
	}
	defer reference.Close()
	want, _ := reference.ImportedLibraries()
	program, _ := os.ReadFile("/bin/ls")
	if diff := cmp.Diff(want, readLinkage(bytes.NewReader(program)).libraries); diff != "" {
		t.Error(diff)
	}
}

func TestLibrariesAreToldApart(t *testing.T) {
	for library, want := range map[string]bool{
		"libmpi.so.40": true, "libmpi_mpifh.so.40": true, "libpmix.so.2": true,
		"libmpi.so.12": false, "libmpich.so.12": false, "libc.so.6": false,
	} {
		if speaksOnlyPMIx(library) != want {
			t.Errorf("%s: want %v", library, want)
		}
	}
}

func TestTripwireCatchesItsOwnUser(t *testing.T) {
	tripped := make(chan struct{})
	wire, err := SetTripwire(func() { close(tripped) })
	if err != nil {
		t.Fatal(err)
	}
	defer wire.Close()
	_, address, _ := strings.Cut(wire.Environment()[0], "tcp4://")
	caller, err := net.Dial("tcp4", address)
	if err != nil {
		t.Fatal(err)
	}
	defer caller.Close()
	<-tripped
}

func FuzzReadLinkage(f *testing.F) {
	program, _ := os.ReadFile("/bin/true")
	f.Add(program)
	f.Fuzz(func(t *testing.T, program []byte) {
		for _, library := range readLinkage(bytes.NewReader(program)).libraries {
			if !bytes.Contains(program, []byte(library)) {
				t.Errorf("%q is not in the file", library)
			}
		}
	})
}
