package code

import (
	"math"
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
)

var arithmetic = map[ir.Op]Op{
	ir.Add: Add, ir.Sub: Sub, ir.Mul: Mul, ir.Div: Div, ir.Mod: Mod, ir.DivCeil: DivCeil, ir.DivRound: DivRound,
	ir.Min: Min, ir.Max: Max, ir.AddTo: Add, ir.SubFrom: Sub, ir.MulBy: Mul,
}

var comparisons = map[ir.Op]Cond{ir.Eq: Eq, ir.Ne: Ne, ir.Lt: Lt, ir.Le: Le, ir.Gt: Gt, ir.Ge: Ge}

// word compiles an expression that fits one slot.
func (c *compiler) word(n *ir.Node) Slot { return c.expression(n)[0] }

// rolled compiles a statement's whole expression, as one draw if it can be.
func (c *compiler) rolled(n *ir.Node) (v value) {
	c.fused(c.of(n).effects, func() { v = c.expression(n) })
	return v
}

// operands compiles nodes in order. One that a later one might change, as in
// `f(deck, draw(deck))`, is copied first.
func (c *compiler) operands(nodes []*ir.Node) []value {
	lastAssigning := -1
	for i, n := range nodes {
		if c.has(n, assigns) {
			lastAssigning = i
		}
	}
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = c.expression(n)
		if i < lastAssigning {
			values[i] = slices.Clone(values[i])
			for j, s := range values[i] {
				values[i][j] = c.steady(s)
			}
		}
	}
	return values
}

// words is operands for nodes that fit one slot each.
func (c *compiler) words(nodes []*ir.Node) []Slot { return slices.Concat(c.operands(nodes)...) }

func (c *compiler) expression(n *ir.Node) value {
	switch n.Op {
	case ir.Const:
		return c.constant(n.Value, n.Type)
	case ir.Local:
		if c.frame.locals[n.Index] == nil { // set only in a branch that folding removed
			return c.newValue(n.Type)
		}
		return c.frame.locals[n.Index]
	case ir.Field:
		offset := fieldOffset(n.Args[0].Type, n.Index)
		return c.expression(n.Args[0])[offset : offset+Width(n.Type)]
	case ir.Item:
		args := c.words(n.Args)
		c.checkIndex(n, args[0], args[1])
		return c.item(args[0], args[1], 0, n.Type)
	case ir.MakeRecord, ir.With:
		return c.record(n)
	case ir.Call:
		return c.call(n)
	case ir.If:
		return c.choice(n)
	case ir.Match:
		return c.match(n)
	case ir.Block:
		for _, statement := range n.Args[:len(n.Args)-1] {
			c.statement(statement)
		}
		return c.expression(n.Args[len(n.Args)-1])
	case ir.Fail:
		c.statement(n)
		return c.newValue(n.Type)
	case ir.Pick:
		return c.pick(n)
	case ir.Draw:
		return c.drawOne(n)
	}
	if n.Type.Kind == ir.List {
		return value{c.list(n)}
	}
	return value{c.scalar(n)}
}

func (c *compiler) record(n *ir.Node) value {
	fields := c.operands(n.Args)
	record := slices.Repeat(value{c.number(0)}, Width(n.Type))
	if n.Op == ir.With {
		copy(record, fields[0])
		fields = fields[1:]
	}
	for i, field := range fields {
		copy(record[fieldOffset(n.Type, n.Order[i]):], field)
	}
	return record
}

func (c *compiler) scalar(n *ir.Node) Slot {
	switch n.Op {
	case ir.Neg:
		return c.calculate(Sub, c.number(0), c.word(n.Args[0]), n)
	case ir.Abs:
		return c.calculate(Abs, c.word(n.Args[0]), c.number(0), n)
	case ir.Clamp:
		args := c.words(n.Args)
		c.check(n, ir.BadClamp, args[1], Le, args[2], args[2])
		return c.calculate(Min, c.calculate(Max, args[0], args[1], n), args[2], n)
	case ir.Not:
		return c.compare(c.word(n.Args[0]), Eq, c.number(0))
	case ir.And, ir.Or:
		return c.logic(n)
	case ir.Eq, ir.Ne, ir.Lt, ir.Le, ir.Gt, ir.Ge:
		return c.compare(c.comparison(n))
	case ir.Chance:
		args := c.words(n.Args)
		return c.chance(n, args[0], args[1])
	case ir.Roll:
		return c.roll(n)
	}
	if op, ok := arithmetic[n.Op]; ok {
		args := c.words(n.Args)
		return c.calculate(op, args[0], args[1], n)
	}
	return c.summary(n)
}

// calculate emits arithmetic, unless the answer is already known.
func (c *compiler) calculate(op Op, a, b Slot, n *ir.Node) Slot {
	x, xKnown := c.known(a)
	y, yKnown := c.known(b)
	if xKnown && yKnown {
		if answer, _, ok := Calculate(op, x, y); ok {
			return c.number(answer)
		}
	}
	if xKnown && !yKnown && (op <= Or || op == Add || op == Mul) {
		return c.calculate(op, b, a, n)
	}
	switch {
	case !yKnown:
	case y == 0 && (op == Add || op == Sub || op == Bump || op == Or), y == 1 && (op == Mul || op == Div || op == And):
		return a
	case y == 0 && (op == Mul || op == And), y == 1 && op == Or:
		return b
	case op == Min || op == Max:
		return c.hoist(Instr{Op: op, A: a, B: b})
	}
	return c.produce(Instr{Op: op, A: a, B: b, Node: n})
}

func (c *compiler) compare(a Slot, cond Cond, b Slot) Slot {
	if known, ok := c.knownAll(value{a, b}); ok {
		return c.number(cond.Flag(known[0], known[1]))
	}
	return c.produce(Instr{Op: Compare, A: a, Cond: cond, B: b})
}

// comparison compiles the two sides of a comparison down to one pair of words.
func (c *compiler) comparison(n *ir.Node) (Slot, Cond, Slot) {
	cond := comparisons[n.Op]
	if sides, ok := c.plainDie(n.Args[0]); ok && !c.has(n.Args[1], noisy) {
		return c.dieAgainst(n, sides, cond, c.word(n.Args[1]))
	}
	args := c.operands(n.Args)
	if isWord(n.Args[0].Type) {
		return args[0][0], cond, args[1][0]
	}
	same := c.number(1)
	for i, a := range args[0] {
		b := args[1][i]
		if c.slots[a].Stride > 0 {
			c.shown(value{a, b})
			same = c.calculate(And, same, c.produce(Instr{Op: Same, A: a, B: b}), n)
		} else {
			same = c.calculate(And, same, c.compare(a, Eq, b), n)
		}
	}
	return same, cond, c.number(1)
}

// check emits a fault, with details a and detail, unless a compares so with b.
func (c *compiler) check(n *ir.Node, cause ir.Cause, a Slot, cond Cond, b, detail Slot) {
	if known, ok := c.knownAll(value{a, b}); !ok || !cond.Holds(known[0], known[1]) {
		c.emit(Instr{Op: Check, A: a, Cond: cond, B: b, C: detail, N: int32(cause), Node: n})
	}
}

func (c *compiler) checkCount(n *ir.Node, count Slot) {
	c.check(n, ir.NegativeCount, count, Ge, c.number(0), None)
}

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
	return c.produce(Instr{Op: Select, A: flag, B: yes, C: no})
}

// arms compiles the branches of an If or Match, as statements or into one value.
type arms struct {
	*compiler
	result value
	done   label
}

func (c *compiler) newArms(n *ir.Node) arms {
	a := arms{compiler: c, done: c.newLabel()}
	if n.Type != nil {
		a.result = c.newValue(n.Type)
	}
	return a
}

func (a arms) arm(n *ir.Node) {
	if a.result == nil {
		a.statement(n)
	} else {
		a.moveAll(a.result, a.expression(n))
	}
	a.jump(a.done)
}

// only compiles the one branch of an If or Match that folding leaves.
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
