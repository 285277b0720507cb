package rules

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tableodds/tableodds/rules/ir"
)

// loaderOf takes names and texts by turns.
func loaderOf(files ...string) *Loader {
	system := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		system[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return &Loader{FS: system}
}

func open(t testing.TB, l *Loader, target string) *Rule {
	t.Helper()
	opened, err := l.Open(target)
	if err != nil {
		t.Fatalf("%s: %v", target, err)
	}
	return opened[0]
}

func mainRule(t testing.TB, source string) *Rule {
	t.Helper()
	return open(t, loaderOf("test.odds", source), "test.odds:main")
}

func assignments(set ...string) (all []Assignment) {
	for _, s := range set {
		name, value, _ := strings.Cut(s, "=")
		all = append(all, Assignment{name, value})
	}
	return all
}

func bind(t testing.TB, r *Rule, variant string, set ...string) *Case {
	t.Helper()
	c, err := r.Bind(variant, assignments(set...)...)
	if err != nil {
		t.Fatalf("%s %q %q: %v", r.Target, variant, set, err)
	}
	if err := wellFormed(c.Program); err != nil {
		t.Fatalf("%s: %v", r.Target, err)
	}
	return c
}

// countingRoller makes each roll give 1 more than the last, so that tests can see their order.
type countingRoller struct{ rolls int64 }

func (r *countingRoller) Below(int64) int64 { return 0 }

func (r *countingRoller) Roll(n *ir.Node, _ []int64, rolled func()) (ir.Value, *ir.Fault) {
	rolled()
	if r.rolls++; n.Op == ir.Faces {
		return ir.Value{Items: []ir.Value{{N: r.rolls}}}, nil
	}
	return ir.Value{N: r.rolls}, nil
}

// play gives the result of one trial as text, or its fault's message.
func play(p *ir.Program) string {
	value, err := (&ir.Evaluator{Program: p, Roller: &countingRoller{}, MaxSteps: 1_000_000}).Call(0)
	if err != nil {
		return err.Error()
	}
	return p.Format(value, p.Funcs[0].Result)
}

// wellFormed checks the promises about types that the engines rely on.
func wellFormed(p *ir.Program) (err error) {
	for _, fn := range p.Funcs {
		var visit func(n *ir.Node)
		visit = func(n *ir.Node) {
			same := func(a, b *ir.Type) {
				if a != b && !reflect.DeepEqual(a, b) {
					err = fmt.Errorf("line %d, column %d: op %d mixes the types %+v and %+v", n.Pos.Line, n.Pos.Column, n.Op, a, b)
				}
			}
			for _, arg := range n.Args {
				visit(arg)
			}
			switch n.Op {
			case ir.Local:
				same(n.Type, fn.Locals[n.Index].Type)
			case ir.Set, ir.Eq, ir.Ne, ir.Join:
				same(n.Args[0].Type, n.Args[1].Type)
			case ir.Return:
				same(n.Args[0].Type, fn.Result)
			case ir.Field:
				same(n.Type, n.Args[0].Type.Fields[n.Index].Type)
			case ir.Item, ir.Pick, ir.Draw:
				same(n.Type, n.Args[0].Type.Item)
			case ir.In:
				same(n.Args[0].Type, n.Args[1].Type.Item)
			case ir.Count, ir.IndexOf, ir.Without:
				same(n.Args[1].Type, n.Args[0].Type.Item)
			case ir.For, ir.Each:
				same(fn.Locals[n.Index].Type, n.Args[0].Type.Item)
			case ir.If, ir.Match:
				for _, branch := range n.Args[1:] {
					same(n.Type, branch.Type)
				}
			case ir.MakeList:
				for _, item := range n.Args {
					same(n.Type.Item, item.Type)
				}
			case ir.MakeRecord, ir.With:
				for i, place := range n.Order {
					same(n.Type.Fields[place].Type, n.Args[len(n.Args)-len(n.Order)+i].Type)
				}
			case ir.Call:
				callee := p.Funcs[n.Index]
				same(n.Type, callee.Result)
				for i := range callee.Args {
					same(callee.Locals[i].Type, n.Args[i].Type)
				}
			}
		}
		visit(fn.Body)
	}
	return err
}
