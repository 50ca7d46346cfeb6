package sitepath

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestScan(t *testing.T) {
	for text, want := range map[string]string{
		`mkdir -p /scratch/$USER/$SLURM_JOB_ID && cd "/a/b c"`:    "stored /scratch+user, stored /a/b",
		`cd "/gpfs/home/${USER}/x"; cd /a/$USERS /a/b$c`:          "stored /gpfs/home+user, stored /a, stored /a",
		`OUT=${OUT:-/big/out}; prog --in=/big/in.h5 2>/big/e`:     "stored /big/out, passed /big/in.h5, stored /big/e",
		"cp a \\\n  /big/a # not /this/one\r\n":                   "stored /big/a",
		`source /apps/env.sh; /apps/bin/x; PATH=/apps/b:$PATH`:    "read /apps/env.sh, read /apps/bin/x, read /apps/b",
		`if [ -d /gpfs ]; then x; elif [ ! -d /big ]; then y`:     "probed /gpfs, passed /big",
		`srun sh -c 'cd /big/x; ls >/big/y'`:                      "passed /big/x, passed /big/y",
		`sed -i '/data/d' /big/f; awk '/work/ {print}'`:           "passed /big/f",
		`n="$(cat f | sed '/data/d')"; grep -e /a/b -e /c/d`:      "",
		`cd $HOME/a ${A}/b "$B"/c $(pwd)/d ./e ~/f a/b; ${x/y/z}`: "",
		`wget https://host/data/a; scp a host:/data/b </tag>`:     "",
		`BASE_URL=/api/v1`: "passed /api/v1",
		`apptainer exec -B x:/data i /app/run >/big/log`: "stored /big/log",
		"it's a here-document\ncd /big":                  "stored /big",
	} {
		var found []string
		for m := range Scan(text) {
			if !strings.HasPrefix(text[m.Offset:], m.Path) {
				t.Errorf("%s: %s is not at %d", text, m.Path, m.Offset)
			}
			found = append(found, [...]string{"probed", "read", "passed", "stored"}[m.Use]+" "+m.Path+map[bool]string{true: "+user"}[m.ThenUser])
		}
		if got := strings.Join(found, ", "); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func TestRewritingAnyTextChangesOnlyPaths(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"/big", "/", "x", " ", "\n", "\\", "'", `"`, "$(", ")", "#", "=", ">", "sed", "-e", "cd", "$USER", ".sh", "[", "-d", "${", "}", "://", "tar", "-C"}
	maps := Maps{{Path: "/big", Here: "/HERE"}}
	for range 20000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		_ = slices.Collect(Scripts(text.String()))
		Follow(text.String(), func(string) string { return "/big" })
		if got := maps.Rewrite(text.String()); strings.ReplaceAll(got, "/HERE", "/big") != text.String() {
			t.Fatalf("%q became %q", text.String(), got)
		}
	}
}

func TestRewrite(t *testing.T) {
	maps := Maps{{Path: "/big", Here: "/big/real"}, {Path: "/big/deep", Here: "/d"}, {Path: "/odd", Here: "/a b"}}
	got := maps.Rewrite(`cp /big/a /bigger /big/deep/$x /odd/c /big/real/a`)
	if want := `cp /big/real/a /bigger /d/$x /odd/c /big/real/a`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestRewriteFollowsPrefixesAndLeavesURLs(t *testing.T) {
	maps := Maps{{Path: "/big", Here: "/HERE"}}
	for text, want := range map[string]string{
		`cp $f ${f#/big/in/} "${a[0]##"/big"}" x#/big`:                   `cp $f ${f#/HERE/in/} "${a[0]##"/HERE"}" x#/big`,
		`curl -o /big/a "http://h/get?f=/big/a,/big/b" file:///big/c`:    `curl -o /HERE/a "http://h/get?f=/big/a,/big/b" file:///HERE/c`,
		`API_URL=/big/v1 P=/big/v2 F=/big/f; curl http://$H$P file://$F`: `API_URL=/big/v1 P=/big/v2 F=/HERE/f; curl http://$H$P file://$F`,
	} {
		if got := maps.Rewrite(text); got != want {
			t.Errorf(" got: %s\nwant: %s", got, want)
		}
	}
	for text, want := range map[string]bool{`sed 's|/big/in/||'`: true, `${f/\/big\/in/x}`: true, `grep ^/big/`: true, `cat files:/big`: false} {
		if InPattern(text, "/big/in") != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func TestScripts(t *testing.T) {
	got := slices.Collect(Scripts(`bash a.sh; . "$SLURM_SUBMIT_DIR"/lib/b.bash # c.sh`))
	if !slices.Equal(got, []string{"a.sh", "lib/b.bash"}) {
		t.Errorf("got %q", got)
	}
}

func TestParseMap(t *testing.T) {
	for text, want := range map[string]string{
		"/a/b/=c:ro": "{/a/b /dir/c true}", "/a=/x/../y": "{/a /y false}", "/a=": "{/a  false}",
		"a=b": "the site's path must be absolute", "/=b": "/ cannot be mapped", "/proc/1=b": "/proc/1 cannot be mapped",
		"/a=~/d:ro": "{/a /h/d true}", "/a=./~": "{/a /dir/~ false}",
		"/a=~bob/d":  "~bob is not expanded here: write the path out, or ./~bob for a directory of that name",
		"/a=$HOME/d": "$HOME is not expanded here: write the path out, or ./$HOME for a directory of that name",
		"/a":         "a map is SITE=HERE, as in /home/alice/data=./data",
	} {
		m, err := ParseMap(ExpandHome(text, "/h"), "/dir")
		got := fmt.Sprint(m)
		if err != nil {
			got = err.Error()
		} else if again := ParseMaps(Maps{m}.String()); m.Here != "" && again[0] != m {
			t.Errorf("%s comes back as %v", text, again)
		}
		if got != want {
			t.Errorf("%s: %s", text, got)
		}
	}
}
