package code

import (
	"math"
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
)

func (c *compiler) logic(n *ir.Node) Slot {
	op, decisive := And, int64(0)
	if n.Op == ir.Or {
		op, decisive = Or, 1
	}
	left := c.word(n.Args[0])
	flag, known := c.known(left)
	if known && flag == decisive {
		return left
	}
	if known || !c.has(n.Args[1], noisy) {
		return c.calculate(op, left, c.word(n.Args[1]), n)
	}
	result, done := c.copyOf(left), c.newLabel()
	c.branch(left, Eq, c.number(decisive), done)
	c.move(result, c.word(n.Args[1]))
	c.mark(done)
	return result
}

func (c *compiler) branch(a Slot, cond Cond, b Slot, to label) {
	if known, ok := c.knownAll(value{a, b}); !ok {
		c.emit(Instr{Op: Branch, A: a, Cond: cond, B: b, To: int32(to)})
	} else if cond.Holds(known[0], known[1]) {
		c.jump(to)
	}
}

// condition compiles a flag as a comparison that has yet to be made.
func (c *compiler) condition(n *ir.Node) (Slot, Cond, Slot) {
	if _, ok := comparisons[n.Op]; ok && !c.has(n, rolls) {
		return c.comparison(n)
	}
	if n.Op == ir.Not {
		a, cond, b := c.condition(n.Args[0])
		return a, cond.not(), b
	}
	return c.rolled(n)[0], Ne, c.number(0)
}

// choose picks between two words without a branch, which the dice would make unpredictable.
func (c *compiler) choose(flag, yes, no Slot) Slot {
	if yes == no {
		return yes
	}
	if c.slots[flag].flag && yes == c.number(1) && no == c.number(0) {
		return flag
	}
	return c.produce(Instr{Op: Select, A: flag, B: yes, C: no})
}

// arms compiles the branches of an If or Match, as statements or into one value.
type arms struct {
	*compiler
	of     *ir.Node
	result value
	done   label
}

func (c *compiler) newArms(n *ir.Node) *arms { return &arms{compiler: c, of: n, done: c.newLabel()} }

func (a *arms) arm(n *ir.Node) {
	if v := a.only(a.of, n); v != nil {
		if a.result == nil {
			a.result = a.like(v)
		}
		a.moveAll(a.result, v)
	}
	a.jump(a.done)
}

// only compiles one branch of an If or Match.
func (c *compiler) only(n, arm *ir.Node) value {
	if n.Type == nil {
		c.statement(arm)
		return nil
	}
	return c.expression(arm)
}

func (c *compiler) choice(n *ir.Node) value {
	a, cond, b := c.condition(n.Args[0])
	yes, no := n.Args[1], n.Args[2]
	if known, ok := c.knownAll(value{a, b}); ok {
		return c.only(n, n.Args[2-cond.Flag(known[0], known[1])])
	}
	if n.Type != nil && isWord(n.Type) && !c.has(yes, noisy) && !c.has(no, noisy) {
		return value{c.choose(c.flag(a, cond, b), c.word(yes), c.word(no))}
	}
	if n.Type == nil && c.slight(yes)+c.slight(no) <= maxSlight {
		flag := c.steady(c.flag(a, cond, b))
		c.predicated(yes, flag, true)
		c.predicated(no, flag, false)
		return nil
	}
	arms, otherwise := c.newArms(n), c.newLabel()
	c.branch(a, cond.not(), b, otherwise)
	arms.arm(yes)
	c.mark(otherwise)
	arms.arm(no)
	c.mark(arms.done)
	return arms.result
}

// flag returns a word that is not zero when a condition holds.
func (c *compiler) flag(a Slot, cond Cond, b Slot) Slot {
	if cond == Ne && b == c.number(0) {
		return a
	}
	return c.compare(a, cond, b)
}

func rowOf(rows []ir.Row, subject int64) int {
	for i, row := range rows {
		for _, band := range row {
			if band.Low <= subject && subject <= band.High {
				return i
			}
		}
	}
	return len(rows)
}

func (c *compiler) match(n *ir.Node) value {
	subject, bodies := c.rolled(n.Args[0])[0], n.Args[1:]
	if known, ok := c.known(subject); ok {
		return c.only(n, bodies[rowOf(n.Rows, known)])
	}
	if result, ok := c.lookUp(n, subject); ok {
		return result
	}
	arms := c.newArms(n)
	for i, row := range n.Rows {
		body, nextRow := c.newLabel(), c.newLabel()
		for j, band := range row {
			if j == len(row)-1 {
				c.outside(subject, band, nextRow)
				break
			}
			nextBand := c.newLabel()
			c.outside(subject, band, nextBand)
			c.jump(body)
			c.mark(nextBand)
		}
		if len(row) > 0 {
			c.mark(body)
			arms.arm(bodies[i])
		}
		c.mark(nextRow)
	}
	arms.arm(bodies[len(n.Rows)])
	c.mark(arms.done)
	return arms.result
}

// outside jumps unless the subject is in a band.
func (c *compiler) outside(subject Slot, band ir.Band, to label) {
	if band.Low == band.High {
		c.branch(subject, Ne, c.number(band.Low), to)
		return
	}
	if band.Low != math.MinInt64 {
		c.branch(subject, Lt, c.number(band.Low), to)
	}
	if band.High != math.MaxInt64 {
		c.branch(subject, Gt, c.number(band.High), to)
	}
}

// lookUp compiles a match whose rows are all constant words as a constant list.
func (c *compiler) lookUp(n *ir.Node, subject Slot) (value, bool) {
	const missing, widest = math.MinInt32, 1024
	if n.Type == nil || !isWord(n.Type) || len(n.Rows) < 2 {
		return nil, false
	}
	bodies := n.Args[1:]
	var edges []int64
	for i, row := range n.Rows {
		if bodies[i].Op != ir.Const || bodies[i].Value.N == missing {
			return nil, false
		}
		for _, band := range row {
			edges = append(edges, band.Low, band.High)
		}
	}
	edges = slices.DeleteFunc(edges, func(edge int64) bool { return edge == math.MinInt64 || edge == math.MaxInt64 })
	if len(edges) == 0 || slices.Min(edges) < -widest || slices.Max(edges) > widest {
		return nil, false
	}
	// One entry beyond each end stands for everything out there.
	low, high := slices.Min(edges)-1, slices.Max(edges)+1
	entries := make([]int64, high-low+1)
	for i := range entries {
		entries[i] = missing
		if body := bodies[rowOf(n.Rows, low+int64(i))]; body.Op == ir.Const {
			entries[i] = body.Value.N
		}
	}
	held := c.produce(Instr{Op: Min, A: c.produce(Instr{Op: Max, A: subject, B: c.number(low)}), B: c.number(high)})
	table := c.newSlot(SlotInfo{Const: true, Stride: 1, Items: entries})
	result := c.produce(Instr{Op: Get, A: table, B: c.calculate(Bump, held, c.number(1-low), n)})
	if slices.Contains(entries, missing) {
		found := c.newLabel()
		c.branch(result, Ne, c.number(missing), found)
		c.move(result, c.word(bodies[len(n.Rows)]))
		c.mark(found)
	}
	return value{result}, true
}
