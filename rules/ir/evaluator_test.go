package ir_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/rules/ir"
)

// lower returns the program of the rule main.
func lower(t testing.TB, name, text string) *ir.Program {
	t.Helper()
	file, err := new(rules.Loader).Parse(name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	c, err := file.Rules[slices.IndexFunc(file.Rules, func(r *rules.Rule) bool { return r.Name == "main" })].Bind("")
	if err != nil {
		t.Fatal(err)
	}
	return c.Program
}

// lastItem is a source of chance that always picks or draws the last item, and rolls no dice.
type lastItem struct{ ir.Roller }

func (lastItem) Below(n int64) int64 { return n - 1 }

const helpers = `
rule id(x) { return x }
rule bump(xs) { xs[1] += 100; return xs }
rule pair(xs, n) { return xs + [n] }
rule down(n) { return if n == 0 then 0 else 1 + down(n - 1) }
rule fib(n) { return if n < 2 then n else fib(n - 1) + fib(n - 2) }
`

// play evaluates the body of a rule, and writes its result or its fault's line and message.
func play(t *testing.T, body string, maxSteps int64) string {
	t.Helper()
	p := lower(t, "test.odds", "rule main { "+body+" }"+helpers)
	e := ir.Evaluator{Program: p, Roller: lastItem{}, MaxSteps: maxSteps}
	var texts [2]string
	for i := range texts { // the second trial shows anything that the first left behind
		v, err := e.Call(0)
		if fault, ok := errors.AsType[*ir.Fault](err); ok {
			return fmt.Sprintf("line %d: %s", fault.Pos.Line, fault.Message)
		} else if err != nil {
			return err.Error()
		}
		texts[i] = p.Format(v, p.Funcs[0].Result)
	}
	if texts[0] != texts[1] {
		t.Errorf("%s gives %s, and then %s", body, texts[0], texts[1])
	}
	return texts[0]
}

func TestValues(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		// Lists.
		{`let xs = id([3, 1, 3, 2]); return sort(xs) + reverse(xs) + xs`, "[1, 2, 3, 3, 2, 3, 1, 3, 3, 1, 3, 2]"},
		{`let xs = id([3, 1, 4, 2]); return highest(xs, 2) + lowest(xs, 9) + highest(xs, 0)`, "[4, 3, 1, 2, 3, 4]"},
		{`return sets(id([[1], [2], [1], [1, 2], [2], [1]]))`, "[3, 2, 1]"},
		{`let xs = id([5, 7, 5]); return without(xs, 5) + without(xs, 6) + [index(xs, 7), index(xs, 9), count(xs, 5)]`, "[7, 5, 5, 7, 5, 2, 0, 2]"},
		{`let none = [x > 0 for x in 1..id(0)]; return [any(none), all(none)]`, "[false, true]"},
		{`return [x * x for x in 1..id(5) if x != 3]`, "[1, 4, 16, 25]"},

		// Ranges that could never be built.
		{`return id(7) in 1..9000000000000000000`, "true"},
		{`for i in 1..id(9000000000000000000) { if i == 3 { return i } }; return 0`, "3"},
		{`let n = 0; for i in id(9223372036854775806)..9223372036854775807 { n += 1 }; return n`, "2"},

		// A value is copied wherever it goes.
		{`let a = [1, 2]; let b = a; b[1] = 9; return a + b`, "[1, 2, 9, 2]"},
		{`let a = [1]; a += [2]; let b = a; a += [3]; b += [4]; return a + b`, "[1, 2, 3, 1, 2, 4]"},
		{`let a = id([1]); let b = bump(a); return a + b`, "[1, 101]"},
		{`let row = [1]; let g = 2 of row; g[1][1] = 5; return g[1] + g[2] + row`, "[5, 1, 1]"},
		{`let g = [[1], [2]]; let h = g; let row = g[2]; g[2][1] = 7; h[1] += [8]; return g[1] + g[2] + h[1] + h[2] + row`, "[1, 7, 1, 8, 2, 2]"},
		{`let a = { x: [1], y: 2 }; let b = { a with y: 3 }; b.x[1] = 4; return a.x + b.x`, "[1, 4]"},
		{`let a = { x: 1, y: 2 }; a = { x: a.y, y: a.x }; return a`, "{ x: 2, y: 1 }"},
		{`let xs = [1, 2]; let sum = 0; for x in xs { xs[2] = 50; xs += [9]; sum += x }; return sum`, "3"},
		{`let xs = [1]; xs += xs; xs = xs + [2] + xs; return xs`, "[1, 1, 2, 1, 1]"},
		{`let a = [1]; let b = [2]; b = a + [3]; b[1] = 4; return a + b`, "[1, 4, 3]"},

		// A draw changes a list in the middle of an expression.
		{`let deck = [1, 2, 1]; let card = draw(deck); return [card] + deck`, "[1, 2, 1]"},
		{`let deck = [1, 2, 3]; return draw(deck, 2) + deck`, "[3, 2, 1]"},
		{`let deck = [1, 2, 3]; return pair(deck, draw(deck)) + deck`, "[1, 2, 3, 3, 1, 2]"},
		{`let deck = [1, 2, 3]; deck = deck + [draw(deck)]; return deck`, "[1, 2, 3, 3]"},
		{`let deck = [1, 2, 3]; deck += [draw(deck) * 2]; return deck`, "[1, 2, 6]"},
		{`let deck = [1, 2, 3]; return deck[draw(deck)]`, "3"},
		{`let p = { hands: [[1, 2]] }; let q = p; let card = draw(p.hands[1]); return [card] + p.hands[1] + q.hands[1]`, "[2, 1, 1, 2]"},

		// Control.
		{`let n = 0; repeat 3 { for i in 1..9 { if i == 2 { continue }; if i == 4 { break }; n += i } }; return n`, "12"},
		{`return id(false) and 1 / id(0) == 1`, "false"},
		{`return down(999)`, "999"},
		{`return len(id(100000) of 1)`, "100000"},
		{`require id(false); return 1`, ir.ErrDiscarded.Error()},
	} {
		if got := play(t, c.body, 0); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.body, got, c.want)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		{`let n = id(9223372036854775807); n += 1; return n`, "overflow"},
		{`return sum(id([9223372036854775807, 1]))`, "overflow"},
		{`return abs(id(-9223372036854775807) - 1)`, "overflow"},
		{`return -(id(-9223372036854775807) - 1)`, "overflow"},
		{`return [1, 2][id(0)]`, "no item 0"},
		{`let deck = [1, 2]; deck[2] = draw(deck); return 1`, "no item 2: the list's items are numbered 1 to 1"},
		{`repeat id(-1) { }; return 1`, "negative"},
		{`return len(id(-2) of 1)`, "negative"},
		{`return len(highest([1], id(-1)))`, "negative"},
		{`let deck = [1]; return len(draw(deck, id(-1)))`, "negative"},
		{`let deck = [1]; return len(draw(deck, id(2)))`, "cannot draw 2"},
		{`return min(1..id(0))`, "empty"},
		{`return pick(1..id(0))`, "nothing to pick"},
		{`return chance(id(4), 3)`, "4 in 3"},
		{`return clamp(1, id(3), 2)`, "low end"},
		{`return down(id(1000))`, "1,000 nested calls"},
		{`return len(id(100001) of 1)`, "too long"},
		{`return len(id(-9000000000000000000)..9000000000000000000)`, "too long"},
		{`return len(id(1000) of (100 of 1))`, "too long"},
		{`let g = [[1], id(60000) of 1]; g[1] = g[2]; return 1`, "too long"},
		{`let g = [[1], [1]]; while true { g[1] += g[1] }; return 1`, "too long"},
	} {
		if got := play(t, c.body, 0); !strings.Contains(got, c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.body, got, c.want)
		}
	}
}

func TestArithmeticAgreesWithBigNumbers(t *testing.T) {
	floor := func(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }
	oracles := map[ir.Op]func(a, b *big.Int) *big.Int{
		ir.Add: new(big.Int).Add, ir.Sub: new(big.Int).Sub, ir.Mul: new(big.Int).Mul,
		ir.Div: func(a, b *big.Int) *big.Int { return floor(new(big.Rat).SetFrac(a, b)) },
		ir.DivCeil: func(a, b *big.Int) *big.Int {
			return new(big.Int).Neg(floor(new(big.Rat).SetFrac(new(big.Int).Neg(a), b)))
		},
		ir.DivRound: func(a, b *big.Int) *big.Int {
			return floor(new(big.Rat).Add(new(big.Rat).SetFrac(a, b), big.NewRat(1, 2)))
		},
		ir.Mod: func(a, b *big.Int) *big.Int {
			return new(big.Int).Sub(a, new(big.Int).Mul(b, floor(new(big.Rat).SetFrac(a, b))))
		},
	}
	numbers := []int64{0, math.MinInt64}
	for _, n := range []int64{1, 2, 3, 4, 5, 7, 3037000499, 3037000500, 1 << 62, math.MaxInt64 - 1, math.MaxInt64} {
		numbers = append(numbers, n, -n)
	}
	number := &ir.Type{Kind: ir.Number}
	for op, oracle := range oracles {
		operation := &ir.Node{Op: op, Type: number, Args: []*ir.Node{{Op: ir.Local, Type: number}, {Op: ir.Local, Type: number, Index: 1}}}
		e := ir.Evaluator{Program: &ir.Program{Funcs: []*ir.Func{{
			Args: 2, Locals: []ir.Variable{{Type: number}, {Type: number}}, Result: number,
			Body: &ir.Node{Op: ir.Return, Args: []*ir.Node{operation}},
		}}}}
		for _, a := range numbers {
			for _, b := range numbers {
				want := "division by zero"
				if b != 0 || op == ir.Add || op == ir.Sub || op == ir.Mul {
					want = "overflow"
					if exact := oracle(big.NewInt(a), big.NewInt(b)); exact.IsInt64() {
						want = exact.String()
					}
				}
				v, err := e.Call(0, ir.Value{N: a}, ir.Value{N: b})
				got := fmt.Sprint(v.N)
				if err != nil {
					got, _, _ = strings.Cut(err.Error(), ":")
				}
				if got != want {
					t.Errorf("operation %d on %d and %d gives %s, want %s", op, a, b, got, want)
				}
			}
		}
	}
}

// Copying a list counts as work, so a loop that copied at each turn would run out of steps.
func TestLoopsDoNotCopyTheirLists(t *testing.T) {
	for _, body := range []string{
		`let xs = []; for i in 1..20000 { xs = xs + [i] }; return len(xs)`,
		`let xs = []; for i in 1..10000 { xs = xs + [i] + [len(xs)] }; return len(xs)`,
		`let xs = []; for i in 1..20000 { xs += [i] }; return len(xs)`,
		`let xs = 20000 of 0; for i in 1..20000 { xs[i] = xs[max(i - 1, 1)] + 1 }; return xs[20000]`,
		`let r = { rows: [[0]] }; for i in 2..20000 { r.rows[1] = r.rows[1] + [i] }; return len(r.rows[1])`,
		`let xs = 20000 of 0; for i in 1..20000 { xs[i] = len(id(xs)) }; return xs[1]`,
	} {
		if got := play(t, body, 50_000); got != "20000" {
			t.Errorf("%s: %s", body, got)
		}
	}
}

func TestTheEndlessLoopIsBlamed(t *testing.T) {
	for _, c := range []struct{ body, line string }{
		{"let n = 0\nwhile n >= 0 {\nrepeat 50 { n += 1 } }; return n", "line 2:"},
		{"let n = 0\nrepeat 3 {\nwhile n >= 0 { n = id(n) } }; return n", "line 3:"},
		{"let xs = 1..5000\nwhile len(xs) > 0 {\nxs = sort(xs) }; return 1", "line 2:"},
		{"let n = 0\nwhile n >= 0 {\nn = len(1000 of 1) }; return n", "line 2:"},
		{"\nreturn len([1 for i in 1..id(9000000000000) if i < 0])", "line 2:"},
		{"return fib(id(90))", "line 6:"},
	} {
		if got := play(t, c.body, 20_000); !strings.HasPrefix(got, c.line+" this may never end") {
			t.Errorf("%s\n got %s\nwant %s", c.body, got, c.line)
		}
	}
	for turns, want := range map[string]string{"20000": "20000", "20001": "line 1: this may never end"} {
		if got := play(t, "let n = 0; repeat "+turns+" { n += 1 }; return n", 20_000); !strings.HasPrefix(got, want) {
			t.Errorf("%s turns in 20000 steps: %s", turns, got)
		}
	}
}

func TestCancelEndsATrial(t *testing.T) {
	enough := errors.New("enough")
	p := lower(t, "test.odds", "rule main { let n = 0; while n >= 0 { n = 1 }; return n }")
	e := ir.Evaluator{Program: p, MaxSteps: math.MaxInt64, Cancel: func() error { return enough }}
	if _, err := e.Call(0); err != enough {
		t.Errorf("got %v", err)
	}
}

func TestAConstantRollsNothing(t *testing.T) {
	for _, expression := range []string{"d6", "chance(50)", "pick([1, 2])"} {
		e := ir.Evaluator{Program: lower(t, "test.odds", "rule main { return "+expression+" }")}
		if _, err := e.Call(0); err == nil || !strings.Contains(err.Error(), "left to chance") {
			t.Errorf("%s: %v", expression, err)
		}
	}
}

func TestFingerprint(t *testing.T) {
	const text = `rule main { let roll = 4d6kh3; return { fate: hurt(roll + 1) } }
table hurt(n) on n { <= 9: "out"; else: "fine" }`
	original := lower(t, "a.odds", text).Fingerprint()

	same := strings.NewReplacer("roll", "throw", "hurt", "harm", "; ", "\n\n  ", "4d6kh3", "4D6k3").Replace(text)
	if lower(t, "elsewhere/b.odds", "# A title\n"+same).Fingerprint() != original {
		t.Error("names, layout or the path change the fingerprint")
	}
	seen := map[[32]byte]string{original: "the original"}
	for _, edit := range [][2]string{
		{"4d6", "5d6"}, {"d6", "d8"}, {"kh3", "kl3"}, {"kh3", "!kh3"}, {"kh3", "!!kh3"}, {"kh3", "rkh3"}, {"kh3", "rokh3"},
		{"+ 1", "- 1"}, {"+ 1", "+ 2"}, {"<= 9", "<= 8"}, {`"out"`, `"dead"`}, {"fate", "end"},
	} {
		print := lower(t, "a.odds", strings.Replace(text, edit[0], edit[1], 1)).Fingerprint()
		if other, ok := seen[print]; ok {
			t.Errorf("%v has the fingerprint of %s", edit, other)
		}
		seen[print] = fmt.Sprint(edit)
	}
}
