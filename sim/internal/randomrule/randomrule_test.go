package randomrule

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/engine"
	"github.com/tableodds/tableodds/sim/internal/plain"
	"github.com/tableodds/tableodds/sim/internal/rng"
)

// outcomes notes whether the trials differ.
type outcomes struct {
	first  []int64
	varied bool
}

func (o *outcomes) Add(result []int64, _ int64) error {
	if o.first == nil {
		o.first = slices.Clone(result)
	}
	o.varied = o.varied || !slices.Equal(o.first, result)
	return nil
}

func noteOps(n *ir.Node, seen map[ir.Op]bool) {
	seen[n.Op] = true
	for _, arg := range n.Args {
		noteOps(arg, seen)
	}
}

func mainCase(text string) (*rules.Case, error) {
	file, err := new(rules.Loader).Parse("generated.odds", []byte(text))
	if err != nil {
		return nil, err
	}
	return file.Rules[slices.IndexFunc(file.Rules, func(r *rules.Rule) bool { return r.Name == Main })].Bind("")
}

func TestFilesAreValidVariedAndCoverTheLanguage(t *testing.T) {
	const files = 400
	seen := map[ir.Op]bool{}
	faulty, varied := 0, 0
	for seed := range files {
		text := File().Example(seed)
		c, err := mainCase(text)
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
			continue
		}
		for _, f := range c.Program.Funcs {
			noteOps(f.Body, seen)
		}
		var sink outcomes
		stream := rng.ForBlock(1, c.Program.Fingerprint(), 0)
		err = plain.New(c.Program, 100_000).NewPlayer().Play(context.Background(), &stream, 50, &sink)
		if fault, ok := errors.AsType[*engine.TrialFault](err); ok {
			faulty++
			if strings.Contains(fault.Message, "never") {
				t.Errorf("seed %d does not end: %v\n%s", seed, fault, text)
			}
		}
		if sink.varied {
			varied++
		}
	}
	t.Logf("of %d files, %d fault and %d have more than one result", files, faulty, varied)
	if faulty == 0 || faulty > files/10 || varied < files*3/4 {
		t.Error("want a few to fault, and most to have more than one result")
	}
	for op := ir.Const; op <= ir.Ignore; op++ {
		if !seen[op] {
			t.Errorf("no file uses operation %d", op)
		}
	}
}
