package flat

import (
	"slices"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// A function gives a word for each of the few values of another, its root. A chain of instructions
// that all follow from one die, such as a table and a test of its label, is then one instruction.
type function struct {
	root    int // a number
	domain  values
	results []int64 // from the domain's low
	chained bool    // it took more than one instruction
	mapped  bool    // its last instruction is a Map
}

func (f *function) at(n int64) int64 { return f.results[n-f.domain.low] }

// tabulate returns an instruction's result as a function of a number that some slot has, or nil.
func (v *numbering) tabulate(in *code.Instr, f *fact) *function {
	if in.Op == code.Get || in.Op == code.Len || in.Op == code.BoxLen || in.Op == code.InBox {
		return nil
	}
	if found := v.tabulateThrough(v.functions, in, f); found != nil {
		return found
	}
	return v.tabulateThrough(nil, in, f)
}

// tabulateThrough is tabulate, given the functions that the operands may be seen through.
func (v *numbering) tabulateThrough(functions []*function, in *code.Instr, f *fact) *function {
	slots, possible := [...]code.Slot{in.A, in.B, in.C}, [...]values{f.a, f.b, f.c}
	var inner [len(slots)]*function
	found := function{domain: anything, mapped: in.Op == code.Map}
	for i, s := range slots {
		if s == code.None || v.Slots[s].Const {
			continue
		}
		root, domain := v.of[s], possible[i]
		if functions != nil && functions[s] != nil {
			inner[i], root, domain, found.chained = functions[s], functions[s].root, functions[s].domain, true
		}
		if found.root != 0 && found.root != root {
			return nil
		}
		found.root, found.domain = root, found.domain.intersect(domain)
	}
	if !found.domain.short() || !v.fits(found.domain.low) || !v.fits(found.domain.high) || v.holder(found.root) == code.None {
		return nil
	}
	var members uint64
	results := make([]int64, found.domain.high-found.domain.low+1)
	for n := range found.domain.all() {
		var operands [len(slots)]int64
		happens := true
		for i, s := range slots {
			if operands[i] = v.Slots[s].Value; inner[i] != nil {
				operands[i] = inner[i].at(n)
				happens = happens && possible[i].has(operands[i])
			} else if s != code.None && !v.Slots[s].Const {
				operands[i] = n
			}
		}
		if !happens {
			continue
		}
		result, ok := v.evaluate(in, operands[0], operands[1], operands[2])
		if !ok {
			return nil
		}
		results[n-found.domain.low], members = result, members|1<<(n-found.domain.low)
	}
	if members == 0 {
		return nil
	}
	low := found.domain.low
	found.domain = fromBits(low, members)
	found.results = results[found.domain.low-low : found.domain.high-low+1]
	return new(found)
}

// evaluate is not ok if the instruction would eject a trial, or cannot be given these operands.
func (c *Code) evaluate(in *code.Instr, a, b, third int64) (n int64, ok bool) {
	switch in.Op {
	case code.Compare:
		n, ok = in.Cond.Flag(a, b), true
	case code.Select:
		if n, ok = third, true; a != 0 {
			n = b
		}
	case code.Map:
		m := c.Maps[in.N]
		if ok = uint64(a-m.Low) < uint64(len(m.Results)); ok {
			n = m.Results[a-m.Low]
		}
	default:
		n, _, ok = code.Calculate(in.Op, a, b)
	}
	return n, ok && c.fits(n)
}

// compose rewrites an instruction to go straight from the root of its operands, if that is no dearer.
func (v *numbering) compose(pc int32, in *code.Instr, f *fact) *function {
	found := v.tabulate(in, f)
	if found == nil {
		return nil
	}
	root, low, first := v.holder(found.root), found.domain.low, found.results[0]
	cond, bound, compares := found.asComparison()
	switch offset := first - low; {
	case found.all(func(_, result int64) bool { return result == first }):
		*in = code.Instr{Op: code.Move, D: in.D, A: v.constant(first)}
	case offset == 0 && found.all(func(n, result int64) bool { return result == n }):
		*in = code.Instr{Op: code.Move, D: in.D, A: root}
	case !found.chained && in.Op != code.Map:
		return found
	case compares:
		*in = code.Instr{Op: code.Compare, D: in.D, A: root, Cond: cond, B: v.constant(bound)}
	case found.domain.count() == 2 && low == 0:
		*in = code.Instr{Op: code.Select, D: in.D, A: root, B: v.constant(found.at(found.domain.high)), C: v.constant(first)}
	case v.fits(offset) && found.all(func(n, result int64) bool { return result == n+offset }):
		*in = code.Instr{Op: code.Bump, D: in.D, A: root, B: v.constant(offset)}
	case in.Op == code.Map, v.functions[in.A] != nil && v.functions[in.A].mapped && v.live.lastA[pc]:
		results := slices.Repeat([]int64{first}, len(found.results))
		for n := range found.domain.all() {
			results[n-low] = found.at(n)
		}
		*in = code.Instr{Op: code.Map, D: in.D, A: root, N: v.newMap(Map{low, results})}
	}
	found.mapped = in.Op == code.Map
	return found
}

func (f *function) all(holds func(n, result int64) bool) bool {
	for n := range f.domain.all() {
		if !holds(n, f.at(n)) {
			return false
		}
	}
	return true
}

// asComparison returns how the root compares with a bound just when the function gives 1, if it otherwise gives 0.
func (f *function) asComparison() (code.Cond, int64, bool) {
	with := [2]values{nothing, nothing}
	for n := range f.domain.all() {
		if !flags.has(f.at(n)) {
			return 0, 0, false
		}
		with[f.at(n)] = with[f.at(n)].union(only(n))
	}
	switch no, yes := with[0], with[1]; {
	case no.empty() || yes.empty():
		return 0, 0, false
	case no == only(0):
		return code.Ne, 0, true
	case yes.single():
		return code.Eq, yes.low, true
	case no.single():
		return code.Ne, no.low, true
	case yes.high < no.low:
		return code.Lt, no.low, true
	default:
		return code.Gt, no.high, no.high < yes.low
	}
}
