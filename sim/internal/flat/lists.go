package flat

import (
	"context"
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/machine"
	"github.com/tableodds/tableodds/sim/internal/words"
)

// A list is numbered only within these.
const (
	mostKinds   = 64  // of what it can hold
	mostWords   = 64  // in it
	mostResults = 256 // of one instruction
)

// A listNumbering finds the lists that can hold only a few things, such as the options that are open
// to a player, or a unit's weapons. Each becomes one word that says which, and all work on it a Map.
type listNumbering struct {
	*Code
	live    *liveness
	facts   []fact
	machine *machine.Machine // it works out the results

	short  []bool        // by list: not yet ruled out
	kinds  []words.Table // by list: what it can hold
	now    []values      // by list: which of its kinds
	plans  map[int32]listPlan
	failed bool // a list was ruled out in this sweep
}

// A listPlan is an instruction's results, by one or two operands that vary.
type listPlan struct {
	operands []operand
	results  []int64 // with the last operand fastest
	steps    int64
}

type operand struct {
	slot code.Slot
	values
}

func (o operand) size() int64 { return o.high - o.low + 1 }

func (c *Code) numberShortLists() {
	const mostSweeps = 8
	n := &listNumbering{Code: c, live: c.findLiveness(), short: make([]bool, c.Lists)}
	if n.findCandidates(); !slices.Contains(n.short, true) {
		return
	}
	if n.facts = c.findRanges(n.live); n.facts == nil {
		return
	}
	n.machine = machine.New(context.Background(), c.Code, ir.DefaultMaxSteps, c.Boxes, new(words.Table))
	for range mostSweeps {
		if n.sweep(); !n.failed {
			n.rewrite()
			return
		}
		n.spreadFailure()
	}
}

// eachList calls f with the lists of an instruction that are not constant.
func (c *Code) eachList(in *code.Instr, f func(code.Slot)) {
	visit := func(s code.Slot) {
		if c.isList(s) && !c.Slots[s].Const {
			f(s)
		}
	}
	in.Reads(visit)
	in.Writes(visit)
}

// findCandidates leaves out the lists that are drawn from, are seen outside the code, or grow round a loop.
func (n *listNumbering) findCandidates() {
	for pc := range n.live.instrs {
		n.eachList(&n.Instrs[pc], func(s code.Slot) { n.short[s] = true })
	}
	ends := n.loopEnds()
	var around []int32
	for pc := range int32(len(n.live.instrs)) {
		if around = slices.DeleteFunc(around, func(top int32) bool { return ends[top] < pc }); ends[pc] > 0 {
			around = append(around, pc)
		}
		in := &n.Instrs[pc]
		works := in.Op.OnLists() && in.Op != code.Box && in.Op != code.Weigh || in.Op == code.Len || in.Op == code.Get || in.Op == code.Put
		if !works || n.isList(in.D) && slices.ContainsFunc(around, func(top int32) bool { return n.live.at[top].has(in.D) }) {
			n.ruleOut(in)
		}
	}
	n.spreadFailure()
}

func (n *listNumbering) ruleOut(in *code.Instr) {
	n.eachList(in, func(s code.Slot) { n.failed, n.short[s] = n.failed || n.short[s], false })
}

// spreadFailure rules out the lists that meet one that has been.
func (n *listNumbering) spreadFailure() {
	for n.failed {
		n.failed = false
		for pc := range n.live.instrs {
			in := &n.Instrs[pc]
			n.eachList(in, func(s code.Slot) {
				if !n.short[s] {
					n.ruleOut(in)
				}
			})
		}
	}
}

// sweep follows the kinds of each list from top to bottom. Once is enough, as none changes round a loop.
func (n *listNumbering) sweep() {
	n.kinds, n.now, n.plans = make([]words.Table, n.Lists), slices.Repeat([]values{nothing}, n.Lists), map[int32]listPlan{}
	type arrival struct {
		list  code.Slot
		kinds values
	}
	arrivals := make([][]arrival, len(n.facts))
	for pc := range int32(len(n.facts)) {
		for _, a := range arrivals[pc] {
			n.now[a.list] = n.now[a.list].union(a.kinds)
		}
		in, short := &n.Instrs[pc], false
		if n.eachList(in, func(s code.Slot) { short = short || n.short[s] }); short && !n.plan(pc, in) {
			n.ruleOut(in)
		}
		if in.Op.Jumps() && in.To > pc {
			for s := range n.live.at[in.To].all() {
				if !n.isList(s) {
					break
				}
				arrivals[in.To] = append(arrivals[in.To], arrival{s, n.now[s]})
			}
		}
		if in.Op.Ends() {
			for s := range n.now {
				n.now[s] = nothing
			}
		}
	}
}

// varying returns the operands of an instruction that are not constants, with the values that they can have.
func (n *listNumbering) varying(in *code.Instr, f *fact) (operands []operand) {
	slots, possible := []code.Slot{in.A, in.B, in.C}, []values{f.a, f.b, f.c}
	if slots, possible = append(slots, in.In...), append(possible, f.in...); in.Op.Updates() {
		slots, possible = append(slots, in.D), append(possible, nothing)
	}
	for i, s := range slots {
		if n.isList(s) {
			possible[i] = n.now[s]
		}
		if s != code.None && !n.Slots[s].Const && !slices.ContainsFunc(operands, func(o operand) bool { return o.slot == s }) {
			operands = append(operands, operand{s, possible[i]})
		}
	}
	return operands
}

// plan works out every result of an instruction, and reports whether they are few enough.
func (n *listNumbering) plan(pc int32, in *code.Instr) bool {
	if !n.facts[pc].reached {
		n.plans[pc] = listPlan{results: []int64{0}}
		return true
	}
	operands, cells := n.varying(in, &n.facts[pc]), int64(1)
	for _, o := range operands {
		if cells *= o.size(); !o.short() || cells > mostResults || !n.fits(o.low) || !n.fits(o.high) {
			return false
		}
	}
	plan := listPlan{operands: slices.DeleteFunc(slices.Clone(operands), operand.single), results: make([]int64, cells)}
	found, missing := nothing, []int64(nil)
	for cell := range cells {
		if !n.load(in, operands, cell) {
			missing = append(missing, cell)
			continue
		}
		result, ok := n.execute(pc, in)
		if !ok {
			return false
		}
		plan.results[cell], plan.steps, found = result, max(plan.steps, n.machine.Steps()), found.union(only(result))
	}
	for _, cell := range missing {
		plan.results[cell] = found.low
	}
	if n.plans[pc] = plan; n.isList(in.D) {
		n.now[in.D] = found
	}
	return len(plan.operands) <= 2 && !found.empty()
}

// load gives the machine the operands of a cell, and reports whether a trial could have them.
func (n *listNumbering) load(in *code.Instr, operands []operand, cell int64) bool {
	m := n.machine
	for _, o := range slices.Backward(operands) {
		value := o.low + cell%o.size()
		if cell /= o.size(); !o.has(value) {
			return false
		}
		if m.Words[o.slot] = value; n.isList(o.slot) {
			m.Lists[o.slot] = append(m.Lists[o.slot][:0], n.kinds[o.slot].At(int(value))...)
		}
	}
	has := func(list code.Slot, item int64) bool {
		return 1 <= item && item <= int64(len(m.Lists[list])/n.Slots[list].Stride)
	}
	switch in.Op { // what a Check has seen to
	case code.Get:
		return has(in.A, m.Words[in.B])
	case code.Put:
		return has(in.D, m.Words[in.B])
	case code.Extreme:
		return has(in.A, 1)
	case code.Rank:
		return m.Words[in.B] >= 0
	case code.Unbox:
		return 0 <= m.Words[in.A] && m.Words[in.A] < int64(n.Boxes.Len())
	}
	return true
}

// execute returns the word that an instruction gives, or the kind of its list.
func (n *listNumbering) execute(pc int32, in *code.Instr) (int64, bool) {
	m := n.machine
	if in.Op == code.Fill && m.Words[in.A] > mostWords || !m.Execute(pc) {
		return 0, false
	}
	if !n.isList(in.D) {
		return m.Words[in.D], n.fits(m.Words[in.D])
	}
	list := m.Lists[in.D] // even a bag keeps its order, as a die may pick from it
	kind, _ := n.kinds[in.D].Add(list)
	return int64(kind), kind < mostKinds && len(list) <= mostWords
}

func (n *listNumbering) rewrite() {
	ticks, before, wordOf := n.ticks(), map[int32][]code.Instr{}, make([]code.Slot, n.Lists)
	for s, short := range n.short {
		if short {
			wordOf[s] = n.newWord()
		}
	}
	word := func(s code.Slot) code.Slot {
		if n.isList(s) {
			return wordOf[s]
		}
		return s
	}
	for pc := range int32(len(n.facts)) {
		plan, planned := n.plans[pc]
		if !planned {
			continue
		}
		in := &n.Instrs[pc]
		n.charge(ticks[pc], plan.steps)
		if len(plan.operands) == 0 {
			*in = code.Instr{Op: code.Move, D: word(in.D), A: n.number(plan.results[0])}
			continue
		}
		index, low := word(plan.operands[0].slot), plan.operands[0].low
		if len(plan.operands) == 2 {
			index, low, before[pc] = n.pair(operand{index, plan.operands[0].values}, operand{word(plan.operands[1].slot), plan.operands[1].values})
		}
		*in = code.Instr{Op: code.Map, D: word(in.D), A: index, N: n.newMap(Map{low, plan.results})}
	}
	n.expand(before)
}

// pair returns instructions that make one index of two, with the lowest that it can be.
func (c *Code) pair(slow, fast operand) (index code.Slot, low int64, instrs []code.Instr) {
	starts := make([]int64, slow.size())
	for i := range starts {
		starts[i] = int64(i) * fast.size()
	}
	start, index := c.newWord(), c.newWord()
	return index, fast.low, []code.Instr{
		{Op: code.Map, D: start, A: slow.slot, N: c.newMap(Map{slow.low, starts})},
		{Op: code.Add, D: index, A: start, B: fast.slot},
	}
}
