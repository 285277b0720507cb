package avx2

import (
	"unsafe"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// Costs, in machine instructions for one group.
const (
	testCost       = 24 // of a skip, with the segments that it cuts
	mispredictCost = 18
	listCost       = 40
)

// A Profile counts what has happened at each place where the code can skip, by instruction.
type Profile map[int32]*skipCounts

type skipCounts struct{ tests, runs int64 }

// repays reports whether a skip over so much code has saved more than it cost. One that was never reached is kept.
func (c *skipCounts) repays(cost int) bool {
	skips := c.tests - c.runs
	return skips*int64(cost) >= c.tests*testCost+min(skips, c.runs)*mispredictCost
}

// findCosts returns, by instruction, about how many machine instructions all before it take.
func (t *translator) findCosts() []int {
	costs := make([]int, len(t.Instrs)+1)
	for pc, in := range t.Instrs {
		cost := 4
		switch {
		case in.Jumps() && int(in.To) <= pc:
			cost = testCost
		case in.Op == code.Die:
			cost = 24
		case in.Op == code.Map:
			cost = min(4+len(in.Map.Results)/4, listCost)
		case in.Op == code.Get, in.Op == code.Put:
			cost = 16 + 3*len(in.Fields)
		case in.Op.OnLists(), in.Op.Rolls(), in.Op == code.Call, in.Op == code.Table, in.Op == code.Deal, in.Op == code.InBox, in.Op == code.Lookup:
			cost = listCost
		}
		costs[pc+1] = costs[pc] + cost
	}
	return costs
}

// skipIfEmpty jumps to the next place where a lane can be waiting, if that is far enough.
func (t *translator) skipIfEmpty() {
	around := t.occupied[len(t.occupied)-1]
	to, mayBeEmpty := int32(len(t.Instrs)-1), false
	for _, e := range t.edges {
		to, mayBeEmpty = min(to, e.to), mayBeEmpty || e.from >= around.from
	}
	for _, end := range t.loopEnds {
		to = min(to, end+1)
	}
	cost, seen := t.costs[to]-t.costs[t.pc], t.seen[t.pc]
	if !mayBeEmpty || cost <= testCost || t.seen != nil && (seen == nil || !seen.repays(cost)) {
		return
	}
	counts := new(skipCounts)
	t.close(t.findActive)
	t.count(&counts.tests)
	t.withConstant(cmp, found, 0)
	t.jumpIf(zero, t.arrival(to))
	t.count(&counts.runs)
	t.profile[t.pc], t.occupied = counts, append(t.occupied, edge{t.pc, to})
}

// count adds one to a counter, unless the code has been tuned already. It uses rax.
func (t *translator) count(counter *int64) {
	if t.seen == nil {
		t.set(rax, uint64(uintptr(unsafe.Pointer(counter))))
		t.withConstant(add, at(rax, 0), 1)
	}
}
