package code

import (
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
)

func (c *compiler) statement(n *ir.Node) {
	switch n.Op {
	case ir.Block:
		for _, statement := range n.Args {
			c.statement(statement)
		}
	case ir.If:
		c.choice(n)
	case ir.Match:
		c.match(n)
	case ir.Set, ir.AddTo, ir.SubFrom, ir.MulBy:
		c.assignment(n)
	case ir.While:
		c.while(n)
	case ir.Repeat:
		times := c.rolled(n.Args[0])[0]
		c.checkCount(n, times)
		leave := c.newLabel()
		c.repeat(n, times, c.of(n.Args[1]).effects, func() { c.turn(n.Args[1], leave) })
		c.mark(leave)
	case ir.For:
		leave := c.newLabel()
		each := visitor{node: n, effects: c.of(n.Args[1]).effects, orderless: c.orderless(n.Args[1])}
		each.visit = func(item value) {
			c.declare(n.Index, item)
			c.turn(n.Args[1], leave)
		}
		c.iterate(n.Args[0], each)
		c.mark(leave)
	case ir.Break:
		c.jump(c.frame.leave)
	case ir.Continue:
		c.jump(c.frame.next)
	case ir.Return:
		c.returning(n)
	case ir.Require:
		a, cond, b := c.condition(n.Args[0])
		kept := c.newLabel()
		c.branch(a, cond, b, kept)
		c.emit(Instr{Op: Discard})
		c.mark(kept)
	case ir.Fail:
		c.emit(Instr{Op: Fail, In: c.observed(c.words(n.Args)), Node: n})
	case ir.Ignore:
		c.rolled(n.Args[0])
	default:
		c.rolled(n)
	}
}

// turn compiles the body of a loop statement.
func (c *compiler) turn(body *ir.Node, leave label) {
	f := c.frame
	outerNext, outerLeave := f.next, f.leave
	f.next, f.leave = c.newLabel(), leave
	c.statement(body)
	c.mark(f.next)
	f.next, f.leave = outerNext, outerLeave
}

// loop compiles the part of a loop that is repeated, counts its steps, and returns
// its start.
func (c *compiler) loop(n *ir.Node, body func()) label {
	top, start := c.newLabel(), len(c.instrs)
	c.mark(top)
	c.loops++
	body()
	c.loops--
	c.emit(Instr{Op: Tick, N: c.stepsSince(start), Depth: c.loops, Node: n})
	return top
}

// stepsSince is what the code from an instruction on counts for, each time it runs.
// A long stretch counts for more, so that the limit is always met in seconds.
func (c *compiler) stepsSince(start int) int32 {
	const instrsPerStep = 64
	return int32(1 + (len(c.instrs)-start)/instrsPerStep)
}

func (c *compiler) while(n *ir.Node) {
	leave := c.newLabel()
	c.jump(c.loop(n, func() {
		a, cond, b := c.condition(n.Args[0])
		c.branch(a, cond.Not(), b, leave)
		c.fused(c.of(n.Args[1]).effects, func() { c.turn(n.Args[1], leave) })
	}))
	c.mark(leave)
}

// repeat compiles a body that is run a number of times, which is not negative.
func (c *compiler) repeat(n *ir.Node, times Slot, effects effect, body func()) {
	zero, mark := c.number(0), int32(len(c.instrs)+1)
	c.series(effects, times, func() {
		left, done := c.copyOf(times), c.newLabel()
		c.branch(times, Eq, zero, done)
		top := c.loop(n, func() {
			outside := len(c.open)
			c.fused(effects, func() {
				if n.Op == ir.Of && len(c.open) > outside {
					c.open[outside].sealed = true
				}
				body()
				if len(c.open) > outside && c.hoisted[c.open[outside].start] == nil {
					c.instrs[c.open[outside].start].Depth = mark
				}
			})
		})
		c.emit(Instr{Op: Bump, D: left, A: left, B: c.number(-1)})
		c.branch(left, Gt, zero, top)
		c.mark(done)
	})
}

// count compiles a body that is run for each number from first to last.
func (c *compiler) count(n *ir.Node, first, last Slot, effects effect, body func(Slot)) {
	if c.unroll(n, first, last, effects, body) {
		return
	}
	one, done := c.number(1), c.newLabel()
	c.branch(first, Gt, last, done)
	i, stop := c.copyOf(first), c.calculate(Bump, last, one, n)
	top := c.loop(n, func() { c.fused(effects, func() { body(c.produce(Instr{Op: Move, A: i, C: last})) }) })
	c.emit(Instr{Op: Bump, D: i, A: i, B: one})
	c.branch(i, Ne, stop, top)
	c.mark(done)
}

// unroll writes out each turn of a short loop that rolls nothing, and reports whether it has.
// Going down a constant list, such as the cards for sale, then looks nothing up.
func (c *compiler) unroll(n *ir.Node, first, last Slot, effects effect, body func(Slot)) bool {
	const mostTurns, mostNodes = 16, 1200
	ends, known := c.knownAll(value{first, last})
	if !known || c.purpose != Playing || effects&(rolls|loops) != 0 || ends[0] > ends[1] || uint64(ends[1]-ends[0]) >= mostTurns ||
		c.of(n).size*int(ends[1]-ends[0]+1) > mostNodes || len(c.instrs) > inlineTotal {
		return false
	}
	for turn := range ends[1] - ends[0] + 1 {
		outside := slices.Clone(c.frame.locals)
		body(c.number(ends[0] + turn))
		c.frame.locals = outside
	}
	return true
}

// maxPredicated is the most assignments that are cheaper done always than branched round.
const maxPredicated = 3

// predicable counts the assignments of a statement that has nothing else in it, and
// can be done without branching. Any other statement counts as too many.
func (c *compiler) predicable(n *ir.Node) (count int) {
	switch n.Op {
	case ir.Block:
		for _, statement := range n.Args {
			count += c.predicable(statement)
		}
		return count
	case ir.Set, ir.AddTo, ir.SubFrom:
		local, from, _ := slotsOf(n.Args[0])
		if isWord(n.Args[0].Type) && !inList(n.Args[0]) && !c.has(n.Args[1], costly) &&
			c.frame.locals[local] != nil && c.frame.changed[local][from] {
			return 1
		}
	}
	return maxPredicated + 1
}

// predicated compiles predicable statements so that they have an effect only if the flag is as wanted.
func (c *compiler) predicated(n *ir.Node, flag Slot, wanted bool) {
	if n.Op == ir.Block {
		for _, statement := range n.Args {
			c.predicated(statement, flag, wanted)
		}
		return
	}
	target, yes, no := c.word(n.Args[0]), c.word(n.Args[1]), c.number(0)
	if n.Op == ir.Set {
		no = target
	}
	if !wanted {
		yes, no = no, yes
	}
	if n.Op == ir.Set {
		c.emit(Instr{Op: Select, D: target, A: flag, B: yes, C: no})
	} else {
		c.emit(Instr{Op: arithmetic[n.Op], D: target, A: target, B: c.choose(flag, yes, no), Node: n})
	}
}
