package container

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// install puts only these engines on PATH. They do nothing.
func install(t *testing.T, engines ...string) {
	dir := t.TempDir()
	for _, name := range engines {
		if err := os.WriteFile(dir+"/"+name, []byte("#!/bin/sh\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Setenv("XDG_DATA_HOME", dir)
}

func TestImages(t *testing.T) {
	for text, want := range map[string]string{
		"ubuntu":                       "ubuntu docker://ubuntu",
		"nvcr.io#nvidia/pytorch:24.01": "nvcr.io/nvidia/pytorch:24.01 docker://nvcr.io#nvidia/pytorch:24.01",
		"docker://me@host:5000/a/b":    "host:5000/a/b docker://me@host:5000#a/b",
		"library/ubuntu@sha256:0a":     "library/ubuntu@sha256:0a docker://library/ubuntu@sha256:0a",
		"dockerd://mine:1":             "mine:1 dockerd://mine:1",
	} {
		if i, err := parseImage(text); err != nil || i.reference()+" "+enrootAddress(i) != want {
			t.Errorf("%s: got %+v, %v", text, i, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	install(t, "podman")
	for want, spec := range map[string]Spec{
		"needs an image":           {},
		"invalid image":            {Image: "--privileged"},
		"invalid container name":   {Name: "../up"},
		"the flag must be":         {Name: "a:b"},
		"invalid mount":            {Image: "a", Mounts: []string{"data:/data"}},
		"cannot unshare":           {Image: "a", Unshare: []string{"pid"}},
		"no umount":                {Image: "a", Mounts: []string{"umount:/a"}},
		"looked for enroot, appt":  {Image: "./a.sqsh"},
		"looked for docker":        {Image: "a", Engine: "docker"},
		"cannot run an image file": {Image: "./a.sqsh", Engine: "podman"},
	} {
		if err := Check(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", spec, err, want)
		}
	}
}

func TestImageBeatsTaskUnlessKept(t *testing.T) {
	p := plan{Spec: Spec{Keep: []string{"B"}, IfImageSets: map[string][]string{"A": {"D=added"}, "Z": {"E=added"}}}}
	got := p.environment([]string{"A=task", "B=task", "C=task", "LANG=de", "CUDA_VISIBLE_DEVICES="}, []string{"A=image", "B=image", "CUDA_VISIBLE_DEVICES=0"})
	if want := "B=task CUDA_VISIBLE_DEVICES= A=image D=added C=task"; strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
}

// These two engines are not run for real by any test.
func TestCommandLines(t *testing.T) {
	install(t, "enroot", "docker")
	t.Setenv("SECRET", "hidden")
	for engine, wanted := range map[string][]string{
		"enroot": {"start --root --rc ", "--mount /a:/b:none:x-create=auto,rbind,ro --mount tmpfs:/t:tmpfs:x-create=dir", "--env SECRET --env A=b root /bin/sh", "/w id -u"},
		"docker": {"run --user 0:0 --memory 64 --memory-swap 64", "--rm --read-only --entrypoint= --workdir /w", "--volume /a:/b:ro --tmpfs /t --env SECRET --env A=b", " id -u"},
	} {
		p, err := resolve(Spec{Engine: engine, Image: "ubuntu", Mounts: []string{"/a:/b:ro", "tmpfs:/t"}, WorkDir: "/w", RemapRoot: true, Memory: 64})
		if err != nil {
			t.Fatal(err)
		}
		command, err := p.engine.command(p, t.TempDir(), []string{"id", "-u"}, []string{"SECRET=hidden", "A=b"})
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range wanted {
			if !strings.Contains(command.String(), want) {
				t.Errorf("%s lacks %q", command, want)
			}
		}
	}
}

func FuzzValuesStayOperands(f *testing.F) {
	for _, seed := range []string{"me@r#a:b", "docker://-x", "#-x", "..", "a:exec", "/a:/b:ro"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if i, err := parseImage(text); err == nil && strings.HasPrefix(i.reference(), "-") {
			t.Errorf("%q became an option", text)
		}
		if name, _, err := parseName(text); err == nil && (strings.Contains(name, "/") || strings.HasPrefix(name, ".")) {
			t.Errorf("%q became a path", text)
		}
		if m, err := parseMount(text); err == nil && !isPath(m.target) {
			t.Errorf("%q has no target", text)
		}
	})
}

func TestOnlyAContainerCountsAsAbandoned(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	for _, file := range []string{"/_7" + turnFile, "/_backup/thesis"} {
		dir, old := filepath.Dir(homes()+file), time.Now().Add(-2*time.Hour)
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(homes()+file, nil, 0o600), os.Chtimes(dir, old, old)); err != nil {
			t.Fatal(err)
		}
	}
	(&plan{}).clearAbandoned()
	if exists(homes()+"/_7") || !exists(homes()+"/_backup/thesis") {
		t.Error("the wrong directory was removed")
	}
}
