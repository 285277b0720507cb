package flat

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/sim/internal/code"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func compile(t *testing.T, path string) *code.Code {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := new(rules.Loader).Parse(filepath.Base(path), text)
	if err != nil {
		t.Fatal(err)
	}
	bound, err := file.Rules[len(file.Rules)-1].Bind("")
	if err != nil {
		t.Fatal(err)
	}
	c, err := code.Compile(bound.Program, code.Playing)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Each pass has a rule in testdata, and its listing just before and just after the pass first runs.
func TestEachPass(t *testing.T) {
	for i, p := range passes {
		if slices.IndexFunc(passes, func(other pass) bool { return other.name == p.name }) < i {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			base := filepath.Join("testdata", p.name)
			c := compile(t, base+".odds")
			listing := func(passes []pass) string {
				return flatten(c, code.Narrow, make([]bool, len(c.Regions)), nil, passes).String()
			}
			before, after := listing(passes[:i]), listing(passes[:i+1])
			if before == after {
				t.Errorf("the pass changed nothing in:\n%s", before)
			}
			got := fmt.Sprintf("before\n%s\nafter\n%s", before, after)
			if *update {
				if err := os.WriteFile(base+".golden", []byte(got), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if want, err := os.ReadFile(base + ".golden"); err != nil || string(want) != got {
				t.Errorf("%s.golden differs (%v); go test -update rewrites it. Got:\n%s", base, err, got)
			}
		})
	}
}
