package code

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/rules/ir"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func lower(t *testing.T, path string) *ir.Program {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := new(rules.Loader).Parse(filepath.Base(path), text)
	if err != nil {
		t.Fatal(err)
	}
	c, err := file.Rules[slices.IndexFunc(file.Rules, func(r *rules.Rule) bool { return r.Name == "main" })].Bind("")
	if err != nil {
		t.Fatal(err)
	}
	return c.Program
}

func listing(t *testing.T, p *ir.Program, purpose Purpose, passes []pass) string {
	t.Helper()
	c, err := compile(p, purpose, passes)
	if err != nil {
		t.Fatal(err)
	}
	return c.String()
}

func checkGolden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || string(want) != got {
		t.Errorf("%s differs (%v); go test -update rewrites it. Got:\n%s", path, err, got)
	}
}

// Each pass has a rule in testdata/passes, and its listing just before and just after.
func TestEachPass(t *testing.T) {
	for i, p := range passes {
		t.Run(p.name, func(t *testing.T) {
			base, purpose := filepath.Join("testdata", "passes", p.name), Playing
			if p.name == "calls" {
				purpose = Solving
			}
			program := lower(t, base+".odds")
			before, after := listing(t, program, purpose, passes[:i]), listing(t, program, purpose, passes[:i+1])
			if before == after {
				t.Errorf("the pass changed nothing in:\n%s", before)
			}
			checkGolden(t, base+".golden", fmt.Sprintf("before\n%s\nafter\n%s", before, after))
		})
	}
}

// Each rule in testdata/emit shows one thing that is done as the tree is turned into instructions.
func TestWhatIsEmitted(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "emit", "*.odds"))
	if len(paths) == 0 {
		t.Fatal("no rules")
	}
	for _, path := range paths {
		checkGolden(t, strings.TrimSuffix(path, "odds")+"golden", listing(t, lower(t, path), Playing, passes))
	}
}

func TestEveryOpIsInTheTable(t *testing.T) {
	for op, row := range ops {
		if row.name == "" || Op(op).is(pure) && Op(op).is(checked|jumps|ends) {
			t.Errorf("operation %d has the row %v", op, row)
		}
	}
}
